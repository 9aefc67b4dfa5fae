package dev.payonce.core.operators;

import static dev.payonce.schema.generated.Tables.OPERATOR;

import dev.payonce.core.Labeled;
import dev.payonce.core.ResultPage;
import dev.payonce.core.payments.Refusal;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.tables.records.OperatorRecord;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.exception.DataAccessException;
import org.jspecify.annotations.Nullable;

/** The stored operators. */
public record Operators(Database database) {
    private static final String UNIQUE_VIOLATION = "23505";

    /** What is null stays as it is. */
    public record Change(
            @Nullable String name,
            @Nullable Role role,
            @Nullable String passwordHash,
            boolean removePassword) {}

    public static Refusal nameTaken() {
        return new Refusal(Refusal.Kind.NAME_TAKEN, "Another operator has this name.");
    }

    public Operator.Stored create(String name, Role role, @Nullable String passwordHash) {
        return unlessNameIsTaken(sql -> sql.insertInto(OPERATOR)
                .set(OPERATOR.NAME, OperatorNames.clean(name))
                .set(OPERATOR.FOLDED_NAME, OperatorNames.fold(name))
                .set(OPERATOR.ROLE, role.label())
                .set(OPERATOR.PASSWORD_HASH, passwordHash)
                .returning()
                .fetchSingle(Operators::of));
    }

    /** A new name or password ends the operator's sessions. Empty if there is no such operator. */
    public Optional<Operator.Stored> change(String id, Change change) {
        // Only the fields that are set here are written.
        OperatorRecord row = new OperatorRecord();
        row.setId(id);
        if (change.role() != null) {
            row.setRole(change.role().label());
        }
        if (change.name() != null) {
            row.setName(OperatorNames.clean(change.name()));
            row.setFoldedName(OperatorNames.fold(change.name()));
            row.setLoginId(UUID.randomUUID());
        }
        if (change.passwordHash() != null || change.removePassword()) {
            row.setPasswordHash(change.passwordHash());
            row.setLoginId(UUID.randomUUID());
        }
        return unlessNameIsTaken(sql -> sql.update(OPERATOR)
                .set(row)
                .where(OPERATOR.ID.eq(id))
                .returning()
                .fetchOptional(Operators::of));
    }

    public void remove(String id) {
        database.execute(sql -> sql.deleteFrom(OPERATOR).where(OPERATOR.ID.eq(id)));
    }

    /** Oldest first. */
    public ResultPage<Operator.Stored> list(long afterSeq, int limit) {
        return database.statement(sql -> ResultPage.fetch(
                sql.selectFrom(OPERATOR)
                        .where(OPERATOR.SEQ.coerce(Long.class).gt(afterSeq))
                        .orderBy(OPERATOR.SEQ),
                limit,
                Operators::of));
    }

    public Optional<Operator.Stored> find(String id) {
        return one(OPERATOR.ID.eq(id));
    }

    /** Takes any text, also one that no name can be. */
    public Optional<Operator.Stored> named(String typed) {
        return OperatorNames.objection(typed).isPresent()
                ? Optional.empty()
                : one(OPERATOR.FOLDED_NAME.eq(OperatorNames.fold(typed)));
    }

    Optional<Operator.Stored> withLoginId(UUID loginId) {
        return one(OPERATOR.LOGIN_ID.eq(loginId));
    }

    private Optional<Operator.Stored> one(Condition which) {
        return database.statement(sql -> sql.selectFrom(OPERATOR).where(which).fetchOptional(Operators::of));
    }

    private <T> T unlessNameIsTaken(Function<DSLContext, T> write) {
        try {
            return database.statement(write);
        } catch (DataAccessException e) {
            throw UNIQUE_VIOLATION.equals(e.sqlState()) ? nameTaken() : e;
        }
    }

    private static Operator.Stored of(OperatorRecord row) {
        return new Operator.Stored(
                row.getSeq(),
                row.getId(),
                row.getName(),
                Labeled.parse(Role.values(), row.getRole()).orElseThrow(),
                row.getPasswordHash() != null,
                row.getCreatedAt(),
                row.getPasswordHash(),
                row.getLoginId());
    }
}
