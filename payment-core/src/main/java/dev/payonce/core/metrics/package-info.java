@NullMarked
package dev.payonce.core.metrics;

import org.jspecify.annotations.NullMarked;
