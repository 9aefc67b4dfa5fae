/** Receives SQS messages, claims their outbox rows, and runs an attempt for each row. */
@NullMarked
package dev.payonce.worker.queue;

import org.jspecify.annotations.NullMarked;
