package dev.payonce.outbox;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.payonce.outbox.SlotShares.Allowance;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.enums.LaneName;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Admits due rows to one queue. The backlog stays in PostgreSQL, where it keeps its order: only a window of rows is
 * queued at once, and only as many are in flight as the workers have slots for. The rows of one account, or of one
 * webhook endpoint, are a flow, and the flows take turns.
 */
public final class Lane {
    /** A charge is one create and one confirm. A worker reports what an attempt sends beyond that. */
    public static final int TOKENS_PER_ROW = 2;

    /** A worker's slots for payments, unless its variable says otherwise. */
    public static final int DEFAULT_PAYMENT_SLOTS = 1000;

    public static final int WEBHOOK_SLOTS = 400;

    /** After this many failed tries in a row, an endpoint's deliveries run in the background. */
    public static final int ENDPOINT_KEEPS_FAILING_FROM = 3;

    /** Saving tokens for longer would let a burst trip the gateway's limit for one endpoint. */
    static final double SECONDS_OF_TOKENS = 0.25;

    /** A scan counts the rows in flight. This pause keeps that to about a fortieth of one of the database's cores. */
    private static final Duration PAUSE_PER_ROW_IN_FLIGHT = Duration.ofNanos(25_000);

    private static final SlotShares PAYMENT_SHARES = new SlotShares(DEFAULT_PAYMENT_SLOTS, Integer.MAX_VALUE, 1);

    /** An endpoint gets 32 requests at once, and those that keep failing share an eighth of the slots. */
    private static final SlotShares WEBHOOK_SHARES = new SlotShares(WEBHOOK_SLOTS, 32, 0.125);

    private static final Map<String, Number> LIMITS =
            Map.of("TOKENS_PER_ROW", TOKENS_PER_ROW, "SECONDS_OF_TOKENS", SECONDS_OF_TOKENS);

    private static final ArrayColumns<Allowance> ALLOWANCES = new ArrayColumns<Allowance>()
            .and("priority", each -> each.flow().priority())
            .and("flow", each -> each.flow().flow())
            .and("since", each -> each.flow().since())
            .and("rows", Allowance::rows)
            .and("flows_in_rank", Allowance::flowsInRank);

    private static final Map<LaneName, SqlFile<Row>> PUBLISH = load("publish.sql", Row.class, LIMITS);
    private static final Map<LaneName, SqlFile<Row>> REPUBLISH = load("republish.sql", Row.class, LIMITS);

    /** A row to send, with its traceparent if it is traced. */
    public record Row(long id, @Nullable String trace) {}

    /**
     * What a publish has admitted.
     *
     * @param pause the time before which asking again would cost the database more than it gains
     */
    public record Published(List<Row> rows, Duration pause) {}

    private final Database database;
    private final SlotShares shares;
    private final IndexBookmarks bookmarks;
    private final SqlFile<Row> publish;
    private final SqlFile<Row> republish;

    /** Where the queued rows begin, if one has gone unclaimed: its message was lost, or no worker is free. */
    private volatile @Nullable Instant overdueSince;

    private Lane(Database database, LaneName name, SlotShares shares) {
        this.database = database;
        this.shares = shares;
        this.bookmarks = new IndexBookmarks(database, name);
        this.publish = requireNonNull(PUBLISH.get(name));
        this.republish = requireNonNull(REPUBLISH.get(name));
    }

    /** The work that calls the gateway. */
    public static Lane payments(Database database) {
        return new Lane(database, LaneName.payments, PAYMENT_SHARES);
    }

    public static Lane webhooks(Database database) {
        return new Lane(database, LaneName.webhooks, WEBHOOK_SHARES);
    }

    /** Each lane has its own text of a statement, and so its own plan. */
    static <R> Map<LaneName, SqlFile<R>> load(String file, Class<R> rowType, Map<String, ?> constants) {
        return Stream.of(LaneName.values())
                .collect(toMap(
                        lane -> lane,
                        lane -> SqlFile.load(
                                Lane.class, file, rowType, Outbox.SQL_CONSTANTS, constants, Map.of("LANE", lane))));
    }

    /**
     * Commits as queued as many due rows as the tokens, the window and the slots allow. The caller then sends their ids. One thread
     * calls this, and while nothing is due it writes nothing.
     */
    public Published publish(int limit) {
        Scan scan = bookmarks.scan();
        Scan.Status lane = scan.lane();
        overdueSince = lane.hasUnclaimedRows() ? lane.queuedSince() : null;
        Duration scanPause = PAUSE_PER_ROW_IN_FLIGHT.multipliedBy(scan.inFlight());
        SlotShares.Plan plan = shares.plan(scan, ThreadLocalRandom.current());
        if (plan.allowances().isEmpty() && !lane.hasExpiredLeases()) {
            return new Published(List.of(), scanPause);
        }
        // A row whose lease has run out has its slot already.
        List<Row> rows = database.statement(publish.with(ALLOWANCES, plan.allowances())
                .with("turn", lane.turn())
                .with("queued", lane.queued())
                .with("leased_since", lane.leasedSince())
                .with("most", lane.hasExpiredLeases() ? limit : Math.min(limit, plan.rows()))::fetch);
        return new Published(
                rows, rows.isEmpty() ? Collections.max(List.of(pause(lane.rate()), scanPause)) : scanPause);
    }

    /** The time in which one row's tokens come, but never so long that the bucket could overflow meanwhile. */
    private static Duration pause(double rate) {
        double seconds = TOKENS_PER_ROW / rate;
        return Duration.ofNanos((long) (1e9 * Math.max(0, Math.min(seconds, SECONDS_OF_TOKENS - seconds))));
    }

    /**
     * Returns overdue rows for sending again. They have paid their tokens already. It stops at the window, so that
     * workers which are away come back to a bounded number of copies.
     */
    public List<Row> republish(int limit, IntSupplier queueDepth) {
        Instant since = overdueSince;
        return since == null
                ? List.of()
                : database.statement(
                        republish.with("since", since).with("most", limit).with("depth", queueDepth.getAsInt())::fetch);
    }
}
