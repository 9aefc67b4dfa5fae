@NullMarked
package dev.payonce.worker.attempts;

import org.jspecify.annotations.NullMarked;
