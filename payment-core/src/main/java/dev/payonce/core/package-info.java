@NullMarked
package dev.payonce.core;

import org.jspecify.annotations.NullMarked;
