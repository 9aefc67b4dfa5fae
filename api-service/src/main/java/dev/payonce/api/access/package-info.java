@NullMarked
package dev.payonce.api.access;

import org.jspecify.annotations.NullMarked;
