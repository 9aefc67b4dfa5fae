/** Starts the API service and wires it together. */
@NullMarked
package dev.payonce.api;

import org.jspecify.annotations.NullMarked;
