/** Progress reports and cancels for the payments that share a {@code batch}. */
@NullMarked
package dev.payonce.core.batches;

import org.jspecify.annotations.NullMarked;
