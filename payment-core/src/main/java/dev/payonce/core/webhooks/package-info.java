/** Clients' webhook endpoints, the deliveries to them, and the rules for their URLs and signatures. */
@NullMarked
package dev.payonce.core.webhooks;

import org.jspecify.annotations.NullMarked;
