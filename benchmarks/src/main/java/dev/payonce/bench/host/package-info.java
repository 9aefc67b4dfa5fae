/** The machine that a run is on: its description, the CPU time and memory of its processes, and the run's files. */
@NullMarked
package dev.payonce.bench.host;

import org.jspecify.annotations.NullMarked;
