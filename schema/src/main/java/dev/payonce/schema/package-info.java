@NullMarked
package dev.payonce.schema;

import org.jspecify.annotations.NullMarked;
