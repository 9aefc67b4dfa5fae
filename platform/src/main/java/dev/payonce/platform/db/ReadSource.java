package dev.payonce.platform.db;

import java.util.function.Function;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** Where a query can go: the primary, or a replica of it. */
public sealed interface ReadSource permits Database, ReadReplica {
    <T extends @Nullable Object> T statement(Function<DSLContext, T> work);
}
