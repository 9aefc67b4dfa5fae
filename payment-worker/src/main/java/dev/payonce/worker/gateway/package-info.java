@NullMarked
package dev.payonce.worker.gateway;

import org.jspecify.annotations.NullMarked;
