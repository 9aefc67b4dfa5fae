@NullMarked
package dev.payonce.outbox.telemetry;

import org.jspecify.annotations.NullMarked;
