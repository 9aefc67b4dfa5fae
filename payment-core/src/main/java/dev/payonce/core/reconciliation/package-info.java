@NullMarked
package dev.payonce.core.reconciliation;

import org.jspecify.annotations.NullMarked;
