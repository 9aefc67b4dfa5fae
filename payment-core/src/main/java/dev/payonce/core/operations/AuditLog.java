package dev.payonce.core.operations;

import static dev.payonce.schema.generated.Tables.AUDIT;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.payonce.core.ResultPage;
import dev.payonce.core.payments.Refusal;
import dev.payonce.platform.db.Database;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Every action of an operator. The services' role can neither delete an entry nor change what it says was asked. */
public final class AuditLog {
    public static final String DONE = "done";

    /** Who acts, from where, and whether via the {@code console} or the {@code api}. */
    public record Actor(String operator, String via, String address) {}

    /** What is asked for. Its subject is the id of what is acted on. */
    public record Action(
            Actor actor,
            String action,
            @Nullable String subject,
            @Nullable String detail) {}

    /** A deed on record. With no result, the action never answered and may or may not have happened. */
    public record Entry(
            @JsonIgnore long seq,
            Instant actedAt,
            String operator,
            String via,
            String address,
            String action,
            @Nullable String subject,
            @Nullable String detail,
            @Nullable String result) {}

    private final Database database;

    public AuditLog(Database database) {
        this.database = database;
    }

    /** Commits the entry, then acts, then adds the result. */
    public <T> T around(Action deed, Supplier<T> action, Function<T, String> result) {
        long seq = insert(deed, null);
        T answer;
        try {
            answer = action.get();
        } catch (Refusal refusal) {
            finish(seq, "refused: " + refusal.getMessage());
            throw refusal;
        }
        finish(seq, result.apply(answer));
        return answer;
    }

    public void around(Action deed, Runnable action) {
        around(
                deed,
                () -> {
                    action.run();
                    return DONE;
                },
                Function.identity());
    }

    /** For a deed that changes nothing. */
    public void note(Action deed) {
        insert(deed, DONE);
    }

    /** Newest first: all entries, or those about one subject. */
    public ResultPage<Entry> list(@Nullable String subject, long beforeSeq, int limit) {
        return ResultPage.of(
                database.statement(sql -> sql.selectFrom(AUDIT)
                        .where(AUDIT.SEQ.lt(beforeSeq))
                        .and(subject == null ? DSL.noCondition() : AUDIT.SUBJECT.eq(subject))
                        .orderBy(AUDIT.SEQ.desc())
                        .limit(DSL.inline(limit + 1))
                        .fetchInto(Entry.class)),
                limit);
    }

    private long insert(Action deed, @Nullable String result) {
        return database.statement(sql -> sql.insertInto(AUDIT)
                        .set(AUDIT.OPERATOR, deed.actor().operator())
                        .set(AUDIT.VIA, deed.actor().via())
                        .set(AUDIT.ADDRESS, deed.actor().address())
                        .set(AUDIT.ACTION, deed.action())
                        .set(AUDIT.SUBJECT, deed.subject())
                        .set(AUDIT.DETAIL, deed.detail())
                        .set(AUDIT.RESULT, result)
                        .returning(AUDIT.SEQ)
                        .fetchSingle())
                .getSeq();
    }

    private void finish(long seq, String result) {
        database.statement(sql -> sql.update(AUDIT)
                .set(AUDIT.RESULT, result)
                .where(AUDIT.SEQ.eq(seq))
                .execute());
    }
}
