@NullMarked
package dev.payonce.api.client;

import org.jspecify.annotations.NullMarked;
