@NullMarked
package dev.payonce.worker;

import org.jspecify.annotations.NullMarked;
