/** Metrics, traces and logs. */
@NullMarked
package dev.payonce.platform.telemetry;

import org.jspecify.annotations.NullMarked;
