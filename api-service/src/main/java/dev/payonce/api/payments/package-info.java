@NullMarked
package dev.payonce.api.payments;

import org.jspecify.annotations.NullMarked;
