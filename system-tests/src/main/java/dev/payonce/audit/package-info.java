@NullMarked
package dev.payonce.audit;

import org.jspecify.annotations.NullMarked;
