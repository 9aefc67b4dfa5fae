@NullMarked
package dev.payonce.api;

import org.jspecify.annotations.NullMarked;
