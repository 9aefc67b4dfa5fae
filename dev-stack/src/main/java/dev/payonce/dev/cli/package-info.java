/** What the command lines of {@code dev}, {@code chaos} and {@code bench} have in common. */
@NullMarked
package dev.payonce.dev.cli;

import org.jspecify.annotations.NullMarked;
