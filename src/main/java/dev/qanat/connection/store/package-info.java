/** Files on this machine, on SFTP servers and in S3 buckets. */
@NullMarked
package dev.qanat.connection.store;

import org.jspecify.annotations.NullMarked;
