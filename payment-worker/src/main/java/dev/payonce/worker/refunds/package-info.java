@NullMarked
package dev.payonce.worker.refunds;

import org.jspecify.annotations.NullMarked;
