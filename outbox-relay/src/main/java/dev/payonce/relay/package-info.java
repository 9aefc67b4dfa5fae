@NullMarked
package dev.payonce.relay;

import org.jspecify.annotations.NullMarked;
