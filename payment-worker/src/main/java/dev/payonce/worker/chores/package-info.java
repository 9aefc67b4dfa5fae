@NullMarked
package dev.payonce.worker.chores;

import org.jspecify.annotations.NullMarked;
