/** Amounts of money, in a currency's minor units. */
@NullMarked
package dev.payonce.core.money;

import org.jspecify.annotations.NullMarked;
