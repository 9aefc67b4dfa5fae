@NullMarked
package dev.payonce.worker.reconciliation;

import org.jspecify.annotations.NullMarked;
