/** Compares our payments and refunds with the gateway's, and reports the differences. */
@NullMarked
package dev.payonce.worker.reconciliation;

import org.jspecify.annotations.NullMarked;
