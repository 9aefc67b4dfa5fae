@NullMarked
package dev.payonce.core.operations;

import org.jspecify.annotations.NullMarked;
