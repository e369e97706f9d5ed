/** Calling web APIs: addresses, credentials, redirects and retries. */
@NullMarked
package dev.qanat.connection.http;

import org.jspecify.annotations.NullMarked;
