@NullMarked
package dev.payonce.platform.http;

import org.jspecify.annotations.NullMarked;
