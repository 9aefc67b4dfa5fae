/** Operators, their roles and their logins. */
@NullMarked
package dev.payonce.core.operators;

import org.jspecify.annotations.NullMarked;
