/** A whole stack for tests and the chaos run, with the means to inject faults into it and clients to drive it. */
@NullMarked
package dev.payonce.rig;

import org.jspecify.annotations.NullMarked;
