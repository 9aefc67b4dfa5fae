/** {@code ./payonce bench}: its command line, and the run from warm-up to the table of results. */
@NullMarked
package dev.payonce.bench;

import org.jspecify.annotations.NullMarked;
