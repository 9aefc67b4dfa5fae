package dev.payonce.core.operations;

import static dev.payonce.schema.generated.Tables.SENT_FORM;

import dev.payonce.core.Queries;
import dev.payonce.platform.db.Database;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.jooq.Records;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** The forms of the console that have been sent. They are in the database, since another API may get the second click. */
public record SentForms(Database database) {
    /** Longer than a login lasts. */
    private static final Duration KEPT = Duration.ofDays(1);

    /** An older answer may no longer be true. */
    private static final Duration ANSWER_HOLDS = Duration.ofSeconds(10);

    /** A form that has been sent. {@code location} is where its answer redirected to, if it did so moments ago. */
    public record Sent(boolean answered, @Nullable String location) {}

    /** False if it has been sent before. Also deletes the forms that are too old to be sent again. */
    public boolean add(UUID id) {
        var old = DSL.deleteFrom(SENT_FORM).where(SENT_FORM.SENT_AT.lt(Queries.ago(KEPT)));
        return database.execute(sql -> sql.with(DSL.name("old").as(old.returning()))
                        .insertInto(SENT_FORM)
                        .set(SENT_FORM.ID, id)
                        .onConflictDoNothing())
                == 1;
    }

    public Optional<Sent> find(UUID id) {
        var location = DSL.when(SENT_FORM.SENT_AT.gt(Queries.ago(ANSWER_HOLDS)), SENT_FORM.LOCATION);
        return database.statement(sql -> sql.select(SENT_FORM.ANSWERED, location)
                .from(SENT_FORM)
                .where(SENT_FORM.ID.eq(id))
                .fetchOptional(Records.mapping(Sent::new)));
    }

    public void recordAnswer(UUID id, @Nullable String location) {
        database.execute(sql -> sql.update(SENT_FORM)
                .set(SENT_FORM.ANSWERED, true)
                .set(SENT_FORM.LOCATION, location)
                .where(SENT_FORM.ID.eq(id)));
    }

    /** For a form that was refused, and so may be sent again. */
    public void remove(UUID id) {
        database.execute(sql -> sql.deleteFrom(SENT_FORM).where(SENT_FORM.ID.eq(id)));
    }
}
