/** Runs each system under test, meaning Payonce or a rival, on servers that all of them share. */
@NullMarked
package dev.payonce.bench.systems;

import org.jspecify.annotations.NullMarked;
