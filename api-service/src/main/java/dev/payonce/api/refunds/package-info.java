@NullMarked
package dev.payonce.api.refunds;

import org.jspecify.annotations.NullMarked;
