/** The relay: it publishes due outbox rows to SQS, and reports a queue that it cannot use. */
@NullMarked
package dev.payonce.relay;

import org.jspecify.annotations.NullMarked;
