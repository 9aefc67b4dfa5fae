package dev.payonce.core.operations;

import static dev.payonce.schema.generated.Tables.AUDIT;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.payonce.core.ResultPage;
import dev.payonce.core.payments.Refusal;
import dev.payonce.platform.db.Database;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Every action of an operator. The services' role can neither delete an entry nor change what it says was asked. */
public record AuditLog(Database database) {
    public static final String DONE = "done";

    private static final String REFUSED = "refused: ";

    /** Who acts, from where, and whether via the {@code console} or the {@code api}. */
    public record Actor(String operator, String via, String address) {}

    /** What an operator asks for. {@code subject} is the id of the object that it concerns. */
    public record Action(
            Actor actor,
            String name,
            @Nullable String subject,
            @Nullable String detail) {}

    /** A logged action. Without a result it never finished, and may or may not have taken effect. */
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

    /** Commits the entry, then acts, then adds the result. */
    public <T> T around(Action action, Supplier<T> work, Function<T, String> result) {
        long seq = insert(action, null);
        T answer;
        try {
            answer = work.get();
        } catch (Refusal refusal) {
            String cause = refusal.kind() == Refusal.Kind.KEY_REUSED ? "it was made before, as " : "";
            finish(seq, REFUSED + cause + refusal.getMessage());
            throw refusal;
        }
        finish(seq, result.apply(answer));
        return answer;
    }

    public void around(Action action, Runnable work) {
        Supplier<String> reporting = () -> {
            work.run();
            return DONE;
        };
        around(action, reporting, Function.identity());
    }

    /** For an action that changes nothing. */
    public void note(Action action) {
        insert(action, DONE);
    }

    /** For an action that was refused before it began. */
    public void noteRefusal(Action action, String reason) {
        insert(action, REFUSED + reason);
    }

    /** Newest first: all entries, or those about one subject. */
    public ResultPage<Entry> list(@Nullable String subject, long beforeSeq, int limit) {
        Condition about = subject == null ? DSL.noCondition() : AUDIT.SUBJECT.eq(subject);
        return database.statement(sql -> ResultPage.fetch(
                sql.selectFrom(AUDIT).where(AUDIT.SEQ.lt(beforeSeq), about).orderBy(AUDIT.SEQ.desc()),
                limit,
                row -> row.into(Entry.class)));
    }

    private long insert(Action action, @Nullable String result) {
        return database.statement(sql -> sql.insertInto(AUDIT)
                        .set(AUDIT.OPERATOR, action.actor().operator())
                        .set(AUDIT.VIA, action.actor().via())
                        .set(AUDIT.ADDRESS, action.actor().address())
                        .set(AUDIT.ACTION, action.name())
                        .set(AUDIT.SUBJECT, action.subject())
                        .set(AUDIT.DETAIL, action.detail())
                        .set(AUDIT.RESULT, result)
                        .returning(AUDIT.SEQ)
                        .fetchSingle())
                .getSeq();
    }

    private void finish(long seq, String result) {
        database.execute(sql -> sql.update(AUDIT).set(AUDIT.RESULT, result).where(AUDIT.SEQ.eq(seq)));
    }
}
