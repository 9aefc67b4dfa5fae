/**
 * The outbox: one row for each piece of unfinished work, the leases that workers take on those rows, and the lanes
 * through which the relay publishes them at the gateway's rate. It knows nothing of payments.
 */
@NullMarked
package dev.payonce.outbox;

import org.jspecify.annotations.NullMarked;
