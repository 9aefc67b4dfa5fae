@NullMarked
package dev.payonce.worker.http;

import org.jspecify.annotations.NullMarked;
