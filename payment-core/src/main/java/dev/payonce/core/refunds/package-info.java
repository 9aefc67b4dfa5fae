@NullMarked
package dev.payonce.core.refunds;

import org.jspecify.annotations.NullMarked;
