@NullMarked
package dev.payonce.api.console;

import org.jspecify.annotations.NullMarked;
