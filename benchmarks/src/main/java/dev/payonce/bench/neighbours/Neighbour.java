package dev.payonce.bench.neighbours;

import java.util.List;
import java.util.function.Consumer;

/**
 * One troublesome load.
 *
 * @param rate the gateway requests a second that are allowed meanwhile; 0 is no limit
 * @param isOutage whether the bystander is expected to be refused
 */
public record Neighbour(String name, int rate, boolean isOutage, Consumer<LoadRun> script) {
    static final int UNLIMITED = 0;
    static final int DEFAULT_RATE = 40;
    static final int HIGH_RATE = 400;

    /** The accounts of many-accounts stay, so it follows the other loads. */
    public static final List<Neighbour> ALL = List.of(
            load("stalled-bodies", DEFAULT_RATE, SlowClients::stalledBodies),
            load("slow-uploads", DEFAULT_RATE, SlowClients::slowUploads),
            load("slow-readers", DEFAULT_RATE, SlowClients::slowReaders),
            load("silent-connections", DEFAULT_RATE, SlowClients::silentConnections),
            load("waiters", DEFAULT_RATE, Floods::waiters),
            load("patches", DEFAULT_RATE, Floods::patches),
            load("missing-batch", DEFAULT_RATE, Floods::missingBatch),
            load("cancels", DEFAULT_RATE, Floods::cancels),
            load("syncs", DEFAULT_RATE, Floods::syncs),
            load("resends", DEFAULT_RATE, Floods::resends),
            load("bad-keys", DEFAULT_RATE, Floods::badKeys),
            load("checkouts", DEFAULT_RATE, Floods::checkouts),
            load("hanging-endpoints", DEFAULT_RATE, Backlogs::hangingEndpoints),
            load("stalled-worker", DEFAULT_RATE, Backlogs::stalledWorker),
            load("slow-confirms", HIGH_RATE, Backlogs::slowConfirms),
            load("failing-customer", HIGH_RATE, Backlogs::failingCustomer),
            load("many-refunds", HIGH_RATE, Backlogs::manyRefunds),
            load("large-payments", UNLIMITED, Backlogs::largePayments),
            load("many-accounts", DEFAULT_RATE, Backlogs::manyAccounts),
            new Neighbour("full-disk", DEFAULT_RATE, true, Outages::fullDisk),
            new Neighbour("database-away", DEFAULT_RATE, true, Outages::databaseAway));

    static Neighbour quiet(int rate) {
        return load("quiet-" + (rate == UNLIMITED ? "unlimited" : rate), rate, LoadRun::measure);
    }

    private static Neighbour load(String name, int rate, Consumer<LoadRun> script) {
        return new Neighbour(name, rate, false, script);
    }
}
