package dev.payonce.core.operators;

import static dev.payonce.schema.generated.Tables.KNOWN_ADDRESS;
import static dev.payonce.schema.generated.Tables.WRONG_PASSWORD;
import static org.jooq.impl.DSL.currentInstant;

import dev.payonce.core.Queries;
import dev.payonce.platform.db.Database;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** Counts wrong passwords by address, for the whole fleet. Names are never blocked, or a stranger could lock one out. */
public record WrongPasswords(Database database) {
    public static final int MAX_PER_ADDRESS = 20;

    /** It starts with an address's first wrong password. */
    public static final Duration PERIOD = Duration.ofMinutes(15);

    private static final Duration KNOWN_FOR = Duration.ofDays(30);

    /** How long the address must wait. Empty if it may send a password now. */
    public Optional<Duration> blockedFor(String address) {
        return database.statement(sql -> sql.select(currentInstant(), WRONG_PASSWORD.EXPIRES_AT)
                .from(WRONG_PASSWORD)
                .where(
                        WRONG_PASSWORD.ADDRESS.eq(address),
                        WRONG_PASSWORD.SENT.ge(MAX_PER_ADDRESS),
                        WRONG_PASSWORD.EXPIRES_AT.gt(currentInstant()))
                .fetchOptional(row -> Duration.between(row.value1(), row.value2())));
    }

    /**
     * Counts a password before it is checked, so that parallel guesses cannot pass the limit together. Returns false if
     * the address has reached the limit.
     */
    public boolean countIfAllowed(String address) {
        Condition newPeriod = WRONG_PASSWORD.SENT.eq(0).or(WRONG_PASSWORD.EXPIRES_AT.le(currentInstant()));
        return database.execute(sql -> sql.insertInto(WRONG_PASSWORD)
                        .set(WRONG_PASSWORD.ADDRESS, address)
                        .set(WRONG_PASSWORD.SENT, 1)
                        .set(WRONG_PASSWORD.EXPIRES_AT, in(PERIOD))
                        .onConflict(WRONG_PASSWORD.ADDRESS)
                        .doUpdate()
                        .set(WRONG_PASSWORD.SENT, DSL.when(newPeriod, 1).otherwise(WRONG_PASSWORD.SENT.plus(1)))
                        .set(
                                WRONG_PASSWORD.EXPIRES_AT,
                                DSL.when(newPeriod, in(PERIOD)).otherwise(WRONG_PASSWORD.EXPIRES_AT))
                        .where(newPeriod.or(WRONG_PASSWORD.SENT.lt(MAX_PER_ADDRESS))))
                == 1;
    }

    /** For a password that was right, or was not checked. The others stay, or one's own login would buy more guesses. */
    public void uncount(String address) {
        database.execute(sql -> sql.update(WRONG_PASSWORD)
                .set(WRONG_PASSWORD.SENT, WRONG_PASSWORD.SENT.minus(1))
                .where(WRONG_PASSWORD.ADDRESS.eq(address), WRONG_PASSWORD.SENT.gt(0)));
    }

    /** Whether this operator has given the right password from this address lately. */
    public boolean isKnown(Operator operator, String address) {
        return database.statement(sql -> sql.fetchExists(
                KNOWN_ADDRESS,
                KNOWN_ADDRESS.FOLDED_NAME.eq(OperatorNames.fold(operator.name())),
                KNOWN_ADDRESS.ADDRESS.eq(address),
                KNOWN_ADDRESS.EXPIRES_AT.gt(currentInstant())));
    }

    public void markKnown(Operator operator, String address) {
        database.execute(sql -> sql.insertInto(KNOWN_ADDRESS)
                .set(KNOWN_ADDRESS.FOLDED_NAME, OperatorNames.fold(operator.name()))
                .set(KNOWN_ADDRESS.ADDRESS, address)
                .set(KNOWN_ADDRESS.EXPIRES_AT, in(KNOWN_FOR))
                .onConflict(KNOWN_ADDRESS.FOLDED_NAME, KNOWN_ADDRESS.ADDRESS)
                .doUpdate()
                .set(KNOWN_ADDRESS.EXPIRES_AT, in(KNOWN_FOR)));
    }

    public void deleteExpired() {
        database.execute(sql -> sql.deleteFrom(WRONG_PASSWORD).where(WRONG_PASSWORD.EXPIRES_AT.le(currentInstant())));
        database.execute(sql -> sql.deleteFrom(KNOWN_ADDRESS).where(KNOWN_ADDRESS.EXPIRES_AT.le(currentInstant())));
    }

    private static Field<Instant> in(Duration time) {
        return currentInstant().plus(Queries.interval(time));
    }
}
