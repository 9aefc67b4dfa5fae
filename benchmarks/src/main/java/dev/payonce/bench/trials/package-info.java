/** Trials: the long benchmarks, which measure only Payonce and run only if they are named. */
@NullMarked
package dev.payonce.bench.trials;

import org.jspecify.annotations.NullMarked;
