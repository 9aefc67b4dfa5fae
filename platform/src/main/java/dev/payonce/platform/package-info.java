/** Small parts that any service may need: settings, timers, an HTTP client and the text of errors. */
@NullMarked
package dev.payonce.platform;

import org.jspecify.annotations.NullMarked;
