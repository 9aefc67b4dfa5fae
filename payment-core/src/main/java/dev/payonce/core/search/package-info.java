@NullMarked
package dev.payonce.core.search;

import org.jspecify.annotations.NullMarked;
