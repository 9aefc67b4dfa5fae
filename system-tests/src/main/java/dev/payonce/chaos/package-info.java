@NullMarked
package dev.payonce.chaos;

import org.jspecify.annotations.NullMarked;
