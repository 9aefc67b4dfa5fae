/** A stand-in for Stripe, for dev, tests and benchmarks. It keeps its own ledger, and tests program its faults. */
@NullMarked
package dev.payonce.simulator;

import org.jspecify.annotations.NullMarked;
