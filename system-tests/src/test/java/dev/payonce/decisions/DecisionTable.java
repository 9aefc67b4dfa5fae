package dev.payonce.decisions;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.core.gateway.GatewayHealth;
import dev.payonce.core.payments.store.GroupedChargeStore;
import dev.payonce.core.refunds.RefundStore;
import dev.payonce.outbox.CallSchedule;
import dev.payonce.platform.db.ConnectionPool;
import dev.payonce.platform.db.Database;
import dev.payonce.rig.DatabaseServer;
import dev.payonce.rig.InJvmHost;
import dev.payonce.rig.Sql;
import dev.payonce.worker.payments.GatewayWork;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs one attempt for each row of a table, with the real stores on PostgreSQL and a scripted gateway. A row is:
 *
 * <pre>stored state | steps | what becomes of the outbox row</pre>
 *
 * <p>The steps are in order. {@code confirm=timeout} is a call and the answer that it gets, and {@code +paused} after it
 * is something that happens during the call. {@code [unknown marked]} is a newly committed state, as another session
 * reads it at the next call or at the end. So a row also shows what was committed before each call.
 *
 * <p>The outbox row is {@code deleted}, or waits for a {@code retry} that counts as a failed try, or for a planned {@code
 * wait}. Its priority follows, and then how long it waits, unless that is a random backoff.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DecisionTable {
    private static final Pattern ANSWER = Pattern.compile("=(\\S+)");

    private static final String RESET = """
            delete from outbox; delete from restore; delete from batch_cancel; delete from event;
            update lane set paused = false, checked_incarnation = incarnation() where name = 'payments'""";

    private static final String OUTBOX_ROW = """
            select case when state <> 'waiting' then state::text
                        else case when failures > 0 then 'retry ' else 'wait ' end
                             || ('{statusCheck,interactive,bulk,held}'::text[])[priority + 1] end
            from outbox where id = ?""";

    /** The payment or refund that an attempt works on. */
    record Subject(long seq, String kind, String intent, String refundId) {}

    private MeterRegistry meters;
    private DatabaseServer server;
    private Database database;
    private GroupedChargeStore charges;
    private RefundStore refunds;
    private CallSchedule schedule;
    protected Sql sql;

    @BeforeAll
    void start(@TempDir Path folder) {
        server = InJvmHost.WITHOUT_LOOPS.postgres(folder, _ -> {});
        var urls = server.database("payonce");
        sql = new Sql(urls.ownerUrl());
        database = new Database(ConnectionPool.open(urls.serviceUrl(), 2));
        meters = new SimpleMeterRegistry();
        charges = new GroupedChargeStore(database, 1, meters);
        refunds = new RefundStore(database, 1, meters);
        schedule = new CallSchedule(database, 1, meters);
    }

    @AfterAll
    void stop() {
        charges.close();
        refunds.close();
        schedule.close();
        database.close();
        sql.close();
        server.close();
    }

    /** Inserts a subject that is pending. */
    abstract Subject insert();

    /** Stores what one word of a state says about the subject. */
    abstract void store(Subject subject, String word);

    /** The subject's committed state, beginning with its status. */
    abstract String read(Subject subject);

    /** Inserts a pending payment of 10.00 dollars, and returns its seq. */
    long insertPayment() {
        return sql.number("""
                insert into payment (id, fingerprint, account_seq, api_key_seq, amount, currency, bulk, manual,
                                     idempotency_key, payment_method, batch)
                values (gen_random_uuid(), gen_random_uuid(), 1, 1, 1000, 'USD', false, false, 'key', 'pm_card', 'run')
                returning seq""");
    }

    void check(String stored, String steps, String outboxRow) {
        Instant start = database.now();
        sql.run(RESET);
        Attempt attempt = new Attempt(insert(), steps);
        // The status goes last, since the schema allows some only with a mark or a failure.
        List.of(stored.split(" ")).reversed().forEach(attempt::apply);

        boolean leaseWasValid = attempt.run();

        assertThat(String.join(" ", attempt.steps)).isEqualTo(steps);
        assertThat(leaseWasValid).as("whether the lease was valid").isEqualTo(!steps.contains("+leaseLost"));
        assertThat(sql.run("select status from event where subject = ? order by version", attempt.subject.seq()))
                .as("the events: one for each new status but processing")
                .isEqualTo(attempt.announced);
        checkOutboxRow(attempt.subject.seq(), outboxRow.split(" in "), start);
    }

    private void checkOutboxRow(long id, String[] expected, Instant start) {
        assertThat(sql.run(OUTBOX_ROW, id).stream().findFirst().orElse("deleted"))
                .isEqualTo(expected[0]);
        if (expected.length > 1) {
            long dueMillis = sql.number("select ceil(extract(epoch from due_at) * 1000) from outbox where id = ?", id);
            // A wait counts from its commit, and its length can depend on the time of the claim.
            Duration slack = Duration.between(start, database.now()).multipliedBy(2);
            Duration wait = Duration.parse("PT" + expected[1]);
            assertThat(Duration.between(start, Instant.ofEpochMilli(dueMillis))).isBetween(wait, wait.plus(slack));
        }
    }

    /** One attempt, and the steps that it was seen to take. */
    private final class Attempt {
        final Subject subject;
        final List<String> steps = new ArrayList<>();
        final List<String> announced = new ArrayList<>();
        private final Queue<String> answers = new ArrayDeque<>();
        private final GatewayWork work;
        private @Nullable String state;

        Attempt(Subject subject, String script) {
            this.subject = subject;
            ANSWER.matcher(script).results().forEach(answer -> answers.add(answer.group(1)));
            var gateway = new ScriptedGateway(subject.intent(), subject.refundId(), this::call);
            this.work = new GatewayWork(database, charges, refunds, gateway, new GatewayHealth(), schedule, meters);
        }

        boolean run() {
            sql.run(
                    "insert into outbox (id, kind, flow, priority, state) values (?, ?::outbox_kind, 1, 1, 'queued')",
                    subject.seq(),
                    subject.kind());
            state = read(subject);
            boolean leaseWasValid =
                    work.claim(List.of(subject.seq())).getFirst().attempt().getAsBoolean();
            noteCommit();
            return leaseWasValid;
        }

        void apply(String word) {
            switch (word) {
                case "shutdown" -> work.beginShutdown();
                case "paused" -> sql.run("update lane set paused = true where name = 'payments'");
                case "restoreSuspected" -> sql.run("update lane set checked_incarnation = null");
                case "held" -> sql.run("""
                        insert into restore (status, lost_from, accepted_before, reason)
                        values ('held', now(), now(), 'Scripted.')""");
                case "leaseLost" -> sql.run("update outbox set lease = lease + 1");
                default -> store(subject, word);
            }
        }

        private String call(String name) {
            noteCommit();
            assertThat(answers).as("an answer for %s, after %s", name, steps).isNotEmpty();
            String answer = answers.remove();
            steps.add(name + "=" + answer);
            List<String> words = List.of(answer.split("\\+"));
            words.stream().skip(1).forEach(this::apply);
            return words.getFirst();
        }

        private void noteCommit() {
            String before = requireNonNull(state);
            state = read(subject);
            if (!state.equals(before)) {
                steps.add("[" + state + "]");
                String status = state.split(" ", 2)[0];
                if (!before.startsWith(status) && !status.equals("processing")) {
                    announced.add(status);
                }
            }
        }
    }
}
