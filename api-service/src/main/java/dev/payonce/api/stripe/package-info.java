@NullMarked
package dev.payonce.api.stripe;

import org.jspecify.annotations.NullMarked;
