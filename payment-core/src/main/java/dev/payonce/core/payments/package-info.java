/** What a payment is: its request, its statuses and their transitions, and reading it by its keys. */
@NullMarked
package dev.payonce.core.payments;

import org.jspecify.annotations.NullMarked;
