/** Reads events: an account's feed, a payment's timeline, and the bodies of webhooks. */
@NullMarked
package dev.payonce.core.events;

import org.jspecify.annotations.NullMarked;
