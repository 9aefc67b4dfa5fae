@NullMarked
package dev.payonce.stripe;

import org.jspecify.annotations.NullMarked;
