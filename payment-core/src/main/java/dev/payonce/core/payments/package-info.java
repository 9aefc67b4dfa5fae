@NullMarked
package dev.payonce.core.payments;

import org.jspecify.annotations.NullMarked;
