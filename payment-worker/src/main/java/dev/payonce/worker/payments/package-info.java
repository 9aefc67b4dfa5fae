/** The attempts for the payments queue: charging, refunding, and what follows either at the gateway. */
@NullMarked
package dev.payonce.worker.payments;

import org.jspecify.annotations.NullMarked;
