/** A stand-in for Stripe, with its own ledger and programmable faults. */
@NullMarked
package dev.payonce.simulator;

import org.jspecify.annotations.NullMarked;
