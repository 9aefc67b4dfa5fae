/**
 * Every write of the table {@code payment}, each together with its event and its outbox row. The one exception is in
 * {@code refunds}, whose statements keep a payment's refund totals. Locks are taken in the order payment, refund, outbox.
 */
@NullMarked
package dev.payonce.core.payments.store;

import org.jspecify.annotations.NullMarked;
