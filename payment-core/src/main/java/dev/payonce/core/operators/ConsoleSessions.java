package dev.payonce.core.operators;

import static dev.payonce.schema.generated.Tables.OPERATOR_SESSION;

import dev.payonce.core.Queries;
import dev.payonce.platform.db.Database;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.jooq.impl.DSL;

/** Who is logged in to the console. Only a hash of each token is stored. */
public record ConsoleSessions(Database database, Operators operators) {
    /** Long enough that an operator logs in once in a working day. */
    public static final Duration LIFE = Duration.ofHours(12);

    /** Also deletes the sessions that have expired. */
    public void open(byte[] hash, Operator operator) {
        UUID loginId = operator instanceof Operator.Stored stored ? stored.loginId() : null;
        var expired = DSL.deleteFrom(OPERATOR_SESSION).where(OPERATOR_SESSION.EXPIRES_AT.le(DSL.currentInstant()));
        database.execute(sql -> sql.with(DSL.name("expired").as(expired.returning()))
                .insertInto(OPERATOR_SESSION)
                .set(OPERATOR_SESSION.TOKEN_HASH, hash)
                .set(OPERATOR_SESSION.LOGIN_ID, loginId)
                .set(OPERATOR_SESSION.EXPIRES_AT, DSL.currentInstant().plus(Queries.interval(LIFE))));
    }

    /** The session's operator, with the role that they have now. Empty if the session has ended. */
    public Optional<Operator> operatorOf(byte[] hash, Operator.FromEnvironment fromEnvironment) {
        return database.statement(sql -> sql.selectFrom(OPERATOR_SESSION)
                        .where(
                                OPERATOR_SESSION.TOKEN_HASH.eq(hash),
                                OPERATOR_SESSION.EXPIRES_AT.gt(DSL.currentInstant()))
                        .fetchOptional())
                .flatMap(session -> session.getLoginId() == null
                        ? Optional.of(fromEnvironment)
                        : operators.withLoginId(session.getLoginId()));
    }

    public void close(byte[] hash) {
        database.execute(sql -> sql.deleteFrom(OPERATOR_SESSION).where(OPERATOR_SESSION.TOKEN_HASH.eq(hash)));
    }
}
