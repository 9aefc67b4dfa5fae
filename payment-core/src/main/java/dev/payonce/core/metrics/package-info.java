/** The gauges that are read from the database. */
@NullMarked
package dev.payonce.core.metrics;

import org.jspecify.annotations.NullMarked;
