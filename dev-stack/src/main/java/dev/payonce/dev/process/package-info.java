/** Child processes and what they need: starting, signalling and waiting, free ports and private files. */
@NullMarked
package dev.payonce.dev.process;

import org.jspecify.annotations.NullMarked;
