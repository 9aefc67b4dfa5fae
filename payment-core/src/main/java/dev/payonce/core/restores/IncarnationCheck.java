package dev.payonce.core.restores;

import static dev.payonce.schema.generated.Tables.HEARTBEAT;
import static dev.payonce.schema.generated.Tables.RESTORE;

import dev.payonce.platform.db.Database;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * The database's side of one worker's check for lost commits. The writes that decide anything count only while the
 * incarnation is the same and still unchecked, so checks may overlap, and another restore starts a new one.
 */
public final class IncarnationCheck {
    /** Longer than a failover takes. A backup that has been put in another place is older. */
    private static final Duration PLAINLY_OLD = Duration.ofMinutes(3);

    /** Only saves work: one worker asks the gateway, and another joins in if it falls silent for this long. */
    private static final Duration TURN = Duration.ofSeconds(5);

    private static final String STILL_WANTED = "incarnation() = {0} and not is_checked()";

    private static final String GO_ON =
            "update heartbeat set checker = {1}, checker_seen_at = now() where lane = 'payments' and " + STILL_WANTED;

    private static final String TAKE_TURN = """
            %s
              and (checker = {1} or not starts_with(checker, {0}) or checker_seen_at < now() - interval '%s') is not false
            """.formatted(GO_ON, TURN);

    private static final String START = """
            select checked_through,
                (location <> data_location() and checked_through < began_at - interval '%s') is true as moved,
                (select detected_at from restore where status <> 'repairing' order by seq desc limit 1) as last_loss
            from heartbeat, feed
            """.formatted(PLAINLY_OLD);

    // The heartbeat's lock orders this against the end of another worker's check.
    private static final String LOCK = "select from heartbeat where lane = 'payments' for update";

    private static final String NOTE_LOSS = """
            insert into restore (lost_from, accepted_before, reason)
            select checked_through, began_at, {1} from heartbeat, feed where %s
            on conflict do nothing
            """.formatted(STILL_WANTED);

    private static final String OLDEST_UNFINISHED = """
            select min(oldest) from account, unnest('{pending,processing}'::payment_status[]) wanted, lateral (
                select min(created_at) as oldest from payment where account_seq = account.seq and status = wanted) run
            """;

    // A second restore during the repair moves the beginning of the incarnation.
    private static final String BEGIN_REPAIR = """
            update restore set accepted_before = (select began_at from feed),
                adopted = greatest(adopted, (select count(*) from lost_intent where not offered and stage > 'unconfirmed'))
            where status = 'repairing'
            """;

    // Every lease ends, since a restore can make one valid again that had passed on.
    private static final String FINISH = """
            with checked as (
                update lane set checked_incarnation = {0} where name = 'payments' and %s returning name),
            ended as (
                update outbox set lease = null, due_at = case when state = 'leased' then now() else due_at end
                where lane = 'payments' and state in ('queued', 'leased') and exists (table checked)),
            repaired as (
                update restore set status = 'held', held = {1} where status = 'repairing' and exists (table checked))
            update heartbeat set checked_through = now(), location = data_location() where lane = (table checked)
            returning checked_through
            """.formatted(STILL_WANTED);

    /**
     * Where a check begins.
     *
     * @param moved whether the data is in another place, and minutes older than this incarnation
     * @param lastLoss when an earlier loss was noticed. What the gateway did before then proves no new one
     */
    public record Start(
            Instant checkedThrough, boolean moved, @Nullable Instant lastLoss) {}

    private final Database database;
    private final String incarnation;
    private final String checker;

    public IncarnationCheck(Database database, String incarnation, String worker) {
        this.database = database;
        this.incarnation = incarnation;
        this.checker = incarnation + " " + worker;
    }

    /** False if another worker is checking, or the check is no longer wanted. */
    public boolean takeTurn() {
        return database.statement(sql -> sql.execute(TAKE_TURN, DSL.val(incarnation), DSL.val(checker))) == 1;
    }

    /** False only if it is no longer wanted. Giving way to one that has joined in would start it anew after each slow call. */
    public boolean renewTurn() {
        return database.statement(sql -> sql.execute(GO_ON, DSL.val(incarnation), DSL.val(checker))) == 1;
    }

    /** Lets another worker check at once. */
    public void giveUpTurn() {
        database.statement(sql -> sql.update(HEARTBEAT)
                .setNull(HEARTBEAT.CHECKER)
                .where(HEARTBEAT.CHECKER.eq(checker))
                .execute());
    }

    public Start start() {
        return database.statement(sql -> sql.fetchSingle(START)).into(Start.class);
    }

    /** Opens a restore, unless one is being repaired. Returns whether it did. */
    public boolean recordLoss(String reason) {
        return underLock(sql -> sql.execute(NOTE_LOSS, DSL.val(incarnation), DSL.val(reason))) == 1;
    }

    /** Also if another worker, or an earlier try, has noticed it. */
    public boolean hasLoss() {
        return database.statement(sql -> sql.fetchExists(RESTORE, DSL.condition("status = 'repairing'")));
    }

    /** When the oldest payment that is pending or processing was accepted. */
    public Optional<Instant> oldestUnfinished() {
        return Optional.ofNullable(
                database.statement(sql -> sql.fetchSingle(OLDEST_UNFINISHED)).get(0, Instant.class));
    }

    /** Counts the confirmed intents that are about to be adopted. */
    public void beginRepair() {
        database.statement(sql -> sql.execute(BEGIN_REPAIR));
    }

    /** Lets money move again, and returns the new heartbeat. Empty if the check was no longer wanted. */
    public Optional<Instant> finish(long held) {
        return underLock(sql -> sql.fetchOptional(FINISH, DSL.val(incarnation), DSL.val(held)))
                .map(row -> row.get(0, Instant.class));
    }

    private <T> T underLock(Function<DSLContext, T> work) {
        return database.transaction(sql -> {
            sql.fetch(LOCK);
            return work.apply(sql);
        });
    }
}
