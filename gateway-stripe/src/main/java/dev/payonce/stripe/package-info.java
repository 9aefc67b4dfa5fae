/** Everything that is particular to Stripe: calls, answers, units, limits and webhooks. */
@NullMarked
package dev.payonce.stripe;

import org.jspecify.annotations.NullMarked;
