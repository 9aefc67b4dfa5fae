@NullMarked
package dev.payonce.api.batches;

import org.jspecify.annotations.NullMarked;
