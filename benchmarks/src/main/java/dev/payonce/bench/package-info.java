@NullMarked
package dev.payonce.bench;

import org.jspecify.annotations.NullMarked;
