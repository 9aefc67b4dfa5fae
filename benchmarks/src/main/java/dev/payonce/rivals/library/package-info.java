/** The rivals that are built on a library: Namastack Outbox, Spring Modulith and db-scheduler. */
@NullMarked
package dev.payonce.rivals.library;

import org.jspecify.annotations.NullMarked;
