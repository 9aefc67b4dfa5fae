/** Accounts and their API keys. */
@NullMarked
package dev.payonce.core.accounts;

import org.jspecify.annotations.NullMarked;
