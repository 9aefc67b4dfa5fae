/** The short benchmarks, which run in rounds. In each round the systems take turns, while the others are frozen. */
@NullMarked
package dev.payonce.bench.rounds;

import org.jspecify.annotations.NullMarked;
