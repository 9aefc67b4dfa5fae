@NullMarked
package dev.payonce.core.money;

import org.jspecify.annotations.NullMarked;
