package dev.payonce.outbox;

import static dev.payonce.schema.generated.Tables.GATEWAY_PROBLEM;

import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.ProblemKind;
import org.jspecify.annotations.Nullable;

/** What keeps work from the gateway and needs a person: a key of another account, a missing queue or permission. */
public record GatewayProblems(Database database) {
    /** SQL for the problems that still count. */
    public static final String CURRENT = "(select * from gateway_problem where (expires_at < now()) is not true)";

    /** A process repeats a problem with its key or its queue, so one that has been replaced is soon forgotten. */
    private static final String REPORT = """
            insert into gateway_problem as known (kind, reason, expires_at)
            select kind, reason, case when kind <> 'events' then now() + interval '30 seconds' end
            from (select ?::problem_kind as kind, ?::text as reason) given
            on conflict (kind) do update
            set reason = excluded.reason, expires_at = excluded.expires_at,
                since = case when known.expires_at < now() then now() else known.since end
            """;

    /** A null reason ends the problem. */
    public void report(ProblemKind kind, @Nullable String reason) {
        database.statement(sql -> reason == null
                ? sql.deleteFrom(GATEWAY_PROBLEM)
                        .where(GATEWAY_PROBLEM.KIND.eq(kind))
                        .execute()
                : sql.execute(REPORT, kind.getLiteral(), reason));
    }
}
