/** Starts the parts of a stack on loopback: PostgreSQL, the SQS emulator, the simulator and the services. */
@NullMarked
package dev.payonce.dev.parts;

import org.jspecify.annotations.NullMarked;
