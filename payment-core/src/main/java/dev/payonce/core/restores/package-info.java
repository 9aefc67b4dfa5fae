/** The database's side of noticing lost commits, adopting lost intents and holding older payments. */
@NullMarked
package dev.payonce.core.restores;

import org.jspecify.annotations.NullMarked;
