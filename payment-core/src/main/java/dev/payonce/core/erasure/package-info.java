/** Removes the personal text of a payment, or of all payments of a customer. */
@NullMarked
package dev.payonce.core.erasure;

import org.jspecify.annotations.NullMarked;
