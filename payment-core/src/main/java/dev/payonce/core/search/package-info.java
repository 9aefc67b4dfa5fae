/** Lists and searches payments, at a cost that does not grow with their number. */
@NullMarked
package dev.payonce.core.search;

import org.jspecify.annotations.NullMarked;
