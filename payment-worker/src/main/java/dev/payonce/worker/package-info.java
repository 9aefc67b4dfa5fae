/** The worker's entry point, and the wiring of its parts. */
@NullMarked
package dev.payonce.worker;

import org.jspecify.annotations.NullMarked;
