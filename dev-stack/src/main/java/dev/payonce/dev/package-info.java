/** The parts of a stack on loopback, and {@code ./payonce dev}, which puts them together. */
@NullMarked
package dev.payonce.dev;

import org.jspecify.annotations.NullMarked;
