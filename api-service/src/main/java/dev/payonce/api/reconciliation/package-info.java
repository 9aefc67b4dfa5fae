@NullMarked
package dev.payonce.api.reconciliation;

import org.jspecify.annotations.NullMarked;
