/** Starts a service, and waits for its database and queues. */
@NullMarked
package dev.payonce.platform.startup;

import org.jspecify.annotations.NullMarked;
