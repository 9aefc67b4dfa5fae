/** The benchmark {@code neighbours}: what a well-behaved account notices of each troublesome load beside it. */
@NullMarked
package dev.payonce.bench.neighbours;

import org.jspecify.annotations.NullMarked;
