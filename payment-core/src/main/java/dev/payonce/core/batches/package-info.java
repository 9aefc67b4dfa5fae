@NullMarked
package dev.payonce.core.batches;

import org.jspecify.annotations.NullMarked;
