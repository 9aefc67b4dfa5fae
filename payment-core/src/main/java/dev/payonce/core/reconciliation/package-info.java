/** Stores the runs that compare our records with the gateway's lists, and what they find. */
@NullMarked
package dev.payonce.core.reconciliation;

import org.jspecify.annotations.NullMarked;
