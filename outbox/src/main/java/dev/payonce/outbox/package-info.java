@NullMarked
package dev.payonce.outbox;

import org.jspecify.annotations.NullMarked;
