/** Sends events to clients' webhook endpoints. */
@NullMarked
package dev.payonce.worker.webhooks;

import org.jspecify.annotations.NullMarked;
