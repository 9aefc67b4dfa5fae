/** The HTTP client for calls to the gateway and to webhook endpoints. */
@NullMarked
package dev.payonce.platform.http;

import org.jspecify.annotations.NullMarked;
