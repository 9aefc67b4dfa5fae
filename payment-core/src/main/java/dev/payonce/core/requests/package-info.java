/** Validates what clients ask for, and accepts payments in bulk. It knows nothing of HTTP. */
@NullMarked
package dev.payonce.core.requests;

import org.jspecify.annotations.NullMarked;
