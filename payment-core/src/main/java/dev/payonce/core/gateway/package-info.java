@NullMarked
package dev.payonce.core.gateway;

import org.jspecify.annotations.NullMarked;
