/** Checks that nothing was lost or charged twice, using only the API and the gateway's ledger. */
@NullMarked
package dev.payonce.audit;

import org.jspecify.annotations.NullMarked;
