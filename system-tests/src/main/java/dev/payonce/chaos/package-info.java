/** {@code ./payonce chaos}: clients make payments while random faults are injected, and the auditor then checks them. */
@NullMarked
package dev.payonce.chaos;

import org.jspecify.annotations.NullMarked;
