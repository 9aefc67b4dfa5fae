/** What a worker knows of a charge: the claimed payment, its state at the gateway, and the updates that it commits. */
@NullMarked
package dev.payonce.core.charges;

import org.jspecify.annotations.NullMarked;
