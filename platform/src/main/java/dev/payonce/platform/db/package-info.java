/** Access to PostgreSQL: the pool, transactions, statements from files, group commit and the read replica. */
@NullMarked
package dev.payonce.platform.db;

import org.jspecify.annotations.NullMarked;
