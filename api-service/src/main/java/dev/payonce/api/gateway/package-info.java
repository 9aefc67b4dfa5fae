@NullMarked
package dev.payonce.api.gateway;

import org.jspecify.annotations.NullMarked;
