@NullMarked
package dev.payonce.bench.textbook;

import org.jspecify.annotations.NullMarked;
