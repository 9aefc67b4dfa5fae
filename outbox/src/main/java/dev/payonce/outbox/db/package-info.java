@NullMarked
package dev.payonce.outbox.db;

import org.jspecify.annotations.NullMarked;
