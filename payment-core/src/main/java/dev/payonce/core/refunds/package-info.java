/** Refunds: accepting, reading and settling them. Every write of the table {@code refund} is here. */
@NullMarked
package dev.payonce.core.refunds;

import org.jspecify.annotations.NullMarked;
