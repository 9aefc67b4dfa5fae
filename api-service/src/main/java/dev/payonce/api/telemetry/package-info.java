@NullMarked
package dev.payonce.api.telemetry;

import org.jspecify.annotations.NullMarked;
