/** What a worker does on a timer, and the locks that let only one worker run a job. */
@NullMarked
package dev.payonce.worker.jobs;

import org.jspecify.annotations.NullMarked;
