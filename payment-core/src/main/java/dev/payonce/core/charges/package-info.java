@NullMarked
package dev.payonce.core.charges;

import org.jspecify.annotations.NullMarked;
