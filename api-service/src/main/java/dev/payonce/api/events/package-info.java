@NullMarked
package dev.payonce.api.events;

import org.jspecify.annotations.NullMarked;
