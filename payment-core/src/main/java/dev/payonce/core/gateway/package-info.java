/** The port to the payment gateway: the calls of workers, what they measure of those, and the gateway's webhooks. */
@NullMarked
package dev.payonce.core.gateway;

import org.jspecify.annotations.NullMarked;
