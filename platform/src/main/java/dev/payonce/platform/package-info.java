@NullMarked
package dev.payonce.platform;

import org.jspecify.annotations.NullMarked;
