package dev.payonce.bench.systems;

import dev.payonce.bench.host.BenchException;
import dev.payonce.bench.host.Machine;
import dev.payonce.bench.load.ChargeAudit;
import dev.payonce.bench.load.JsonApi;
import dev.payonce.bench.load.Load;
import dev.payonce.bench.report.Figures;
import dev.payonce.dev.Accounts;
import dev.payonce.dev.parts.Database;
import dev.payonce.dev.parts.Postgres;
import dev.payonce.dev.parts.Programs;
import dev.payonce.dev.parts.Queues;
import dev.payonce.dev.process.Child;
import dev.payonce.dev.process.Ports;
import dev.payonce.dev.process.Program;
import dev.payonce.rig.Api;
import dev.payonce.rig.Await;
import dev.payonce.rig.Gateway;
import java.net.URI;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One running system, with a database and a queue of its own. */
public final class RunningSystem {
    /** The hourly reconciliation would slow one round, and report the stored history as missing at the gateway. */
    private static final String NO_RECONCILIATION =
            "insert into shedlock values ('reconciliation', '2200-01-01', now(), 'bench')";

    /** An idle backend reports its commits to the statistics up to 10 s late. */
    private static final Duration STATISTICS_LAG = Duration.ofMillis(10_500);

    /** A worker that is frozen while it reconnects to SQS gets a timeout when it is thawed, and then pauses. */
    private static final Duration TIME_TO_RECONNECT = Duration.ofMillis(500);

    private static final Duration STALL_LIMIT = Duration.ofMinutes(2);
    private static final Duration LEDGER_POLL = Duration.ofMillis(25);
    private static final Duration OUTBOX_POLL = Duration.ofMillis(5);

    /** How far the load runs ahead of the charges: enough to keep every stage busy.
     * A longer backlog would slow the designs that sort theirs. */
    private static final int SECONDS_AHEAD = 2;

    private static final int MIN_WINDOW = 1000;

    private record CommitCount(Figures figures, long commitsBefore, int paymentsBefore) {}

    private final Design design;
    private final SharedServers servers;
    private final Database database;
    private final Queues queues;
    private final int port = Ports.free();
    private final int adminPort = Ports.free();
    private final String adminPassword = Accounts.newKey();
    private final JsonApi api;
    private final Tables tables;
    private final Load load;
    private final Map<Role, Child> services = new EnumMap<>(Role.class);
    private final Map<Role, URI> metricsUrls = new EnumMap<>(Role.class);
    private @Nullable CommitCount counting;
    private boolean frozen;
    private long frozenAtNanos;
    private int settled;
    private int window = MIN_WINDOW;

    public RunningSystem(Design design, SharedServers servers) {
        this.design = design;
        this.servers = servers;
        database = servers.database(name());
        queues = servers.queues(name());
        String apiKey = Accounts.newKey();
        Accounts.ensure(database, name(), apiKey);
        tables = connect();
        tables.execute(NO_RECONCILIATION);
        tables.beginFeed();
        design.prepare(tables);
        api = new JsonApi(Api.client(Ports.url(port), apiKey));
        load = new Load(api.api(), servers.audit());
        for (Role role : design.roles()) {
            services.put(role, start(role));
        }
        services.values().forEach(Child::awaitReady);
    }

    /** Starts a process of a service. There can be one API, and any number of the others. */
    public Child start(Role role) {
        String url = network().databaseUrl(database);
        int ownAdminPort = role == Role.API || role == Role.APP ? adminPort : Ports.free();
        metricsUrls.putIfAbsent(role, Programs.metricsUrl(ownAdminPort));
        Program payonce = switch (role) {
            case API ->
                Programs.api(url, port, adminPort, adminPassword)
                        .env("PAYONCE_GATEWAY_WEBHOOK_SECRET", Gateway.WEBHOOK_SECRET);
            case RELAY -> Programs.relay(url, ownAdminPort, queues);
            case WORKER ->
                Programs.worker(url, ownAdminPort, queues, servers.gateway().url());
            case APP ->
                Programs.worker(url, adminPort, queues, servers.gateway().url())
                        .env("PAYONCE_PORT", port)
                        .env("PAYONCE_ADMIN_USER", Programs.ADMIN_USER)
                        .env("PAYONCE_ADMIN_PASSWORD", adminPassword);
        };
        return servers.start(name() + "-" + role, design.program(role, network().adapt(role, payonce), network()));
    }

    public void end(Child extra) {
        servers.end(extra);
    }

    public String name() {
        return design.name();
    }

    public Design design() {
        return design;
    }

    public Network network() {
        return servers.network();
    }

    public ChargeAudit audit() {
        return servers.audit();
    }

    /** The client API, as the account that {@link #load} pays from. */
    public JsonApi api() {
        return api;
    }

    public JsonApi newAccount() {
        return new JsonApi(Api.client(Ports.url(port), admin().api().createAccount("other")));
    }

    public JsonApi admin() {
        return new JsonApi(Api.admin(Ports.url(adminPort), adminPassword));
    }

    public Api logInToConsole() {
        return Api.console(Ports.url(adminPort), adminPassword);
    }

    public Map<Role, URI> metricsUrls() {
        return metricsUrls;
    }

    public Postgres postgres() {
        return servers.postgres();
    }

    public Gateway gateway() {
        return servers.gateway();
    }

    /** One more connection to its database. */
    public Tables connect() {
        return new Tables(database, design.workTable());
    }

    public void setRate(int rate) {
        admin().send("PATCH", "/admin/v1/gateway", Map.of("rate", rate));
    }

    public Load load() {
        return load;
    }

    public Tables tables() {
        return tables;
    }

    public Map<Role, Child> services() {
        return services;
    }

    /** The payments acknowledged since it last settled. */
    public int backlog() {
        return load.acknowledged() - settled;
    }

    public void freeze() {
        services.values().forEach(Child::freeze);
        frozen = true;
        frozenAtNanos = System.nanoTime();
    }

    public void thaw() {
        finishCommitCount();
        services.values().forEach(Child::thaw);
        frozen = false;
    }

    public void thawOnlyApi() {
        finishCommitCount();
        services.forEach((role, service) -> {
            if (role == Role.API) {
                service.thaw();
            } else {
                service.freeze();
            }
        });
        frozen = false;
    }

    /** Returns once the running system has committed the outcome of every acknowledged payment. */
    public void settle() {
        awaitCharges();
        awaitZero(tables::unfinished, OUTBOX_POLL);
        // A library's table has forgotten a payment once it is in SQS.
        if (services.containsKey(Role.APP)) {
            awaitZero(tables::withoutOutcome, OUTBOX_POLL);
        }
    }

    /** Keeps the settled system as busy as it can be for this long, and then lets it settle again. */
    public Load.Burst saturate(Duration time) {
        return saturate(time, this::settle);
    }

    public Load.Burst saturate(Duration time, Runnable awaitEnd) {
        long start = System.nanoTime();
        int payments = load.postAhead(window, time);
        awaitEnd.run();
        Load.Burst burst = Load.Burst.since(start, payments);
        window = Math.max(MIN_WINDOW, (int) (burst.perSecond() * SECONDS_AHEAD));
        return burst;
    }

    public void logCostliestStatements() {
        tables.costliestStatements().lines().forEach(servers.log(name() + "-statements"));
    }

    /** Asks the gateway, because polling the outbox would add to the work that is being measured. */
    public void awaitCharges() {
        servers.audit().expect(backlog());
        settled = load.acknowledged();
        awaitZero(servers.audit()::outstanding, LEDGER_POLL);
    }

    public void awaitUnfinished(long atMost) {
        awaitZero(() -> tables.unfinished() - atMost, LEDGER_POLL);
    }

    /** Leaves it running and idle, with empty tables. */
    public void reset() {
        thaw();
        settle();
        tables.empty();
        // The keys would fill the simulator's memory, and slow the later rounds.
        servers.gateway().forgetKeys();
        Await.pause(TIME_TO_RECONNECT);
    }

    /**
     * Counts the commits of the step that is about to thaw it. The figure is added when it is next thawed, so that the
     * statistics catch up while another system is measured.
     */
    public void countCommits(Figures figures) {
        finishCommitCount();
        counting = new CommitCount(figures, reportedCommits(), load.acknowledged());
    }

    private void finishCommitCount() {
        if (frozen && counting != null && load.acknowledged() > counting.paymentsBefore()) {
            double commits = (double) (reportedCommits() - counting.commitsBefore());
            counting.figures().add("commits_per_payment", commits / (load.acknowledged() - counting.paymentsBefore()));
            counting = null;
        }
    }

    private long reportedCommits() {
        Await.pauseUntil(frozenAtNanos + STATISTICS_LAG.toNanos());
        return tables.commits();
    }

    /** The CPU time so far of each process that works for it. */
    public Map<String, Duration> cpu() {
        Map<String, Duration> cpu = new LinkedHashMap<>();
        if (Machine.HAS_PROC) {
            services.forEach((role, service) -> cpu.put(role.toString(), Machine.cpu(service.handle())));
            servers.addCpu(cpu);
        }
        return cpu;
    }

    public void recordPeakMemory(Figures figures) {
        if (Machine.HAS_PROC) {
            services.forEach(
                    (role, service) -> figures.add("peak_resident_mb_" + role, Machine.peakMegabytes(service.pid())));
        }
    }

    public void awaitZero(LongSupplier remaining, Duration poll) {
        long least = Long.MAX_VALUE;
        long lastProgress = System.nanoTime();
        for (long left = remaining.getAsLong(); left > 0; left = remaining.getAsLong()) {
            servers.requireAllAlive();
            if (left < least) {
                least = left;
                lastProgress = System.nanoTime();
            } else if (System.nanoTime() - lastProgress > STALL_LIMIT.toNanos()) {
                throw BenchException.logged("%s is stuck".formatted(name()));
            }
            Await.pause(poll);
        }
    }
}
