package dev.payonce.bench.neighbours;

import dev.payonce.bench.host.BenchException;
import dev.payonce.bench.load.JsonApi;
import dev.payonce.bench.systems.BulkRun;
import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.bench.systems.Sizes;
import dev.payonce.bench.systems.Tables;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.dev.process.Child;
import dev.payonce.dev.process.Processes;
import dev.payonce.rig.Await;
import dev.payonce.rig.Receiver;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One run of a load: what its script can use, and the cleaning up and the audit that follow it. */
public final class LoadRun {
    /** A load goes on for this long while the bystander still waits. The API refuses some requests only after 5 s. */
    private static final Duration GRACE = Duration.ofSeconds(6);

    private static final Duration SETTLING_LIMIT = Duration.ofMinutes(3);

    /** Skips the backoff of work that has failed. */
    private static final String END_BACKOFFS =
            "update outbox set due_at = now() where state = 'waiting' and failures > 0 and due_at > now()";

    /** The bystander is the first account. Its payments reach the audit from the answers that it gets. */
    private static final String NEIGHBOURS_CHARGED_AFTER =
            "select id || ' ' || amount from payment where account_seq > 1 and status = 'succeeded' and seq > ";

    private final Neighbour neighbour;
    private final RunningSystem system;
    private final Bystander bystander;
    private final Sizes sizes;
    private final Deque<Runnable> cleanUp = new ArrayDeque<>();
    private final Map<String, Double> particulars = new LinkedHashMap<>();
    private @Nullable Experience experience;

    private LoadRun(Neighbour neighbour, RunningSystem system, Bystander bystander, Sizes sizes) {
        this.neighbour = neighbour;
        this.system = system;
        this.bystander = bystander;
        this.sizes = sizes;
    }

    /** Finds the system with no unfinished work, and leaves it so. Empty if the script measured nothing. */
    static Optional<Row> run(Neighbour neighbour, RunningSystem system, Bystander bystander, Sizes sizes) {
        return new LoadRun(neighbour, system, bystander, sizes).run();
    }

    private Optional<Row> run() {
        long lastEarlier = lastPayment();
        try (ServiceWatch watch = new ServiceWatch(system.services().values())) {
            system.setRate(neighbour.rate());
            neighbour.script().accept(this);
            cleanUp.forEach(Runnable::run);
            settle();
            audit(lastEarlier);
            if (experience == null) {
                return Optional.empty();
            }
            bystander.addWebhookDelays(experience);
            return Optional.of(new Row(neighbour, experience, watch.deaths(), watch.megabytes(), particulars));
        }
    }

    RunningSystem system() {
        return system;
    }

    Bystander bystander() {
        return bystander;
    }

    Sizes sizes() {
        return sizes;
    }

    /** Measures the bystander for one period. */
    void measure() {
        measure(this::pauseForPeriod);
    }

    /** Measures the bystander for as long as {@code period} runs. */
    void measure(Runnable period) {
        experience = bystander.measure(1, period);
        Processes.await(GRACE, bystander::isServed);
    }

    void pauseForPeriod() {
        Await.pause(sizes.scale());
    }

    void report(String figure, double value) {
        particulars.put(figure, value);
    }

    /** Also reports how much a second the counter rose meanwhile. */
    void measureRate(String figure, LongSupplier counter, Runnable period) {
        measure(() -> {
            long before = counter.getAsLong();
            long start = System.nanoTime();
            period.run();
            report(figure, (counter.getAsLong() - before) * 1e9 / (System.nanoTime() - start));
        });
    }

    /** The steps run once the script has ended, the latest first. */
    void afterwards(Runnable step) {
        cleanUp.push(step);
    }

    /** Sends a batch, which is canceled afterwards. */
    BulkRun send(JsonApi account, int payments, Map<String, ?> fields) {
        BulkRun run = new BulkRun(system, account);
        run.send(payments, fields);
        afterwards(run::cancel);
        return run;
    }

    /** Adds a webhook endpoint, which is deleted afterwards. */
    void subscribe(JsonApi account, Receiver receiver) {
        String id = Webhooks.subscribe(account, receiver);
        afterwards(() -> account.send("DELETE", "/v1/webhook-endpoints/" + id, Map.of()));
    }

    /** The ids of payments that have just been charged, with no limit on the rate. */
    List<String> charge(JsonApi account, int payments, Map<String, ?> fields) {
        BulkRun run = new BulkRun(system, account);
        run.send(payments, fields);
        settle();
        system.setRate(neighbour.rate());
        return run.ids();
    }

    /** Lifts the limit on the rate, and returns once no work is left. */
    void settle() {
        system.setRate(Neighbour.UNLIMITED);
        bystander.catchUp();
        try (Tables tables = system.connect()) {
            boolean settled = Processes.await(SETTLING_LIMIT, () -> {
                tables.execute(END_BACKOFFS);
                return tables.unfinished() == 0;
            });
            if (!settled) {
                throw BenchException.logged("The work of %s does not finish".formatted(neighbour.name()));
            }
        }
        system.services().values().forEach(Child::awaitReady);
    }

    /** Each query has a new connection, since an outage ends the older ones. */
    private long lastPayment() {
        try (Tables tables = system.connect()) {
            return tables.number("select coalesce(max(seq), 0) from payment");
        }
    }

    private void audit(long lastEarlier) {
        try (Tables tables = system.connect()) {
            for (String row : tables.column(NEIGHBOURS_CHARGED_AFTER + lastEarlier)) {
                String[] idAndAmount = row.split(" ", -1);
                system.audit().acknowledge(paymentId(idAndAmount[0]), Integer.parseInt(idAndAmount[1]));
            }
        }
        int charged = system.audit().check();
        if (neighbour.isOutage()) {
            report("charged_once_so_far", charged);
        }
    }

    /** Of the column {@code payment.id}. */
    static String paymentId(String column) {
        return new PaymentId(UUID.fromString(column)).toString();
    }
}
