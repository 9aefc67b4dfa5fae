@NullMarked
package dev.payonce.api.operations;

import org.jspecify.annotations.NullMarked;
