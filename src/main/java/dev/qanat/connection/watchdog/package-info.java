/** Ends the waits on a database server that is silent, and names the blocker of those on a lock. */
@NullMarked
package dev.qanat.connection.watchdog;

import org.jspecify.annotations.NullMarked;
