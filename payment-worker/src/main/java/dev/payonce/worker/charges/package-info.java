@NullMarked
package dev.payonce.worker.charges;

import org.jspecify.annotations.NullMarked;
