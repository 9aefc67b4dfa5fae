/** Collects a run's figures, and prints them as a table, as JSON and as a chart. */
@NullMarked
package dev.payonce.bench.report;

import org.jspecify.annotations.NullMarked;
