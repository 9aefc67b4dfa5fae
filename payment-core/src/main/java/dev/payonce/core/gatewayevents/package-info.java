/** The webhooks that the gateway sends to Payonce, and the status checks that they cause. */
@NullMarked
package dev.payonce.core.gatewayevents;

import org.jspecify.annotations.NullMarked;
