@NullMarked
package dev.payonce.api.http;

import org.jspecify.annotations.NullMarked;
