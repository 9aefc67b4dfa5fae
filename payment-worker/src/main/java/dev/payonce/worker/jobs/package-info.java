@NullMarked
package dev.payonce.worker.jobs;

import org.jspecify.annotations.NullMarked;
