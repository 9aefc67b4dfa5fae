/** The load generator, and the audit that compares what its clients were told with what the gateway charged. */
@NullMarked
package dev.payonce.bench.load;

import org.jspecify.annotations.NullMarked;
