package dev.payonce.outbox;

import static dev.payonce.schema.generated.Tables.GATEWAY_PROBLEM;

import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.enums.ProblemKind;
import org.jspecify.annotations.Nullable;

/** What keeps work from the gateway and needs a person: a key of another account, a missing queue or permission. */
public record GatewayProblems(Database database) {
    private static final SqlFile<Void> REPORT = SqlFile.load(GatewayProblems.class, "report-problem.sql", Void.class);

    /** Says why a relay cannot publish, or with null that it can again. */
    public void reportQueue(@Nullable String reason) {
        report(ProblemKind.queue, reason);
    }

    /** A null reason ends the problem. */
    public void report(ProblemKind kind, @Nullable String reason) {
        database.statement(sql -> reason == null
                ? sql.deleteFrom(GATEWAY_PROBLEM)
                        .where(GATEWAY_PROBLEM.KIND.eq(kind))
                        .execute()
                : REPORT.with("kind", kind).with("reason", reason).execute(sql));
    }
}
