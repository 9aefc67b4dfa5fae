@NullMarked
package dev.payonce.core.events;

import org.jspecify.annotations.NullMarked;
