/** Checks the passwords of operators, for the console and the admin API. */
@NullMarked
package dev.payonce.api.logins;

import org.jspecify.annotations.NullMarked;
