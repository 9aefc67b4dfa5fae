@NullMarked
package dev.payonce.worker.stripe;

import org.jspecify.annotations.NullMarked;
