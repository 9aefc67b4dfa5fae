package dev.payonce.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Node;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import dev.payonce.rig.Slow;
import dev.payonce.rig.Sql;
import dev.payonce.rig.SqsProxy.Sent;
import dev.payonce.rig.Trap;
import dev.payonce.rig.Trap.Moment;
import dev.payonce.system.SystemTest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutboxFaultsTest extends SystemTest {
    private static final int WINDOW = 1000;

    @Test
    void failedEntriesAndOnlyThoseAreSentAgainAtOnce() {
        relay.stop();
        worker.stop();
        client.payMany(100);
        rig.sqsProxy().failEntries(2);

        relay.start();

        Await.until("every row is sent", () -> idsSent().size() >= 100);
        assertThat(rig.sqsProxy().sent()).filteredOn(sent -> !sent.accepted()).hasSize(2);
        assertThat(idsSent()).hasSize(100).doesNotHaveDuplicates();
        // Rows that had waited to come due again would have been given a later time.
        assertThat(rig.count("select count(distinct due_at) from outbox")).isOne();
        worker.start();
        awaitAllSucceeded(100);
    }

    @Test
    void rowThatCommitsLateFollowsAndOneRolledBackNeverAppears() {
        relay.stop();
        String late = client.pay(Order.good());
        try (Sql slow = rig.sql();
                Sql doomed = rig.sql()) {
            long seq = slow.number("delete from outbox returning id");
            String insert = "insert into outbox (id, kind, flow, priority, due_at)"
                    + " values (?, 'payment', 1, 1, now() - interval '30 seconds') returning id";
            slow.run("begin");
            slow.run(insert, seq);
            doomed.run("begin");
            long rolledBack = doomed.number(insert, doomed.number("select nextval('subject_seq')"));
            relay.start();

            client.payMany(50).forEach(id -> client.awaitStatus(id, "succeeded"));
            assertThat(client.status(late)).isEqualTo("pending");
            doomed.run("rollback");
            slow.run("commit");

            report("the late row finished", awaitAllSucceeded(51));
            assertThat(idsSent()).doesNotContain(rolledBack);
        }
    }

    @Test
    void newAccountAndLateRowAreFoundBehindTheDeadRowsThatAnOldSnapshotKeeps() {
        try (Sql dump = rig.sql();
                Sql sql = rig.sql()) {
            dump.run("begin isolation level repeatable read");
            dump.run("select count(*) from outbox");
            sql.run("begin");
            sql.run("insert into outbox (kind, flow, priority) select 'payment', 0, 1 from generate_series(1, 100000)");
            sql.run("delete from outbox");
            sql.run("commit");
            client.awaitStatus(client.pay(Order.good()), "succeeded");

            Client other = newClient();
            other.awaitStatus(other.pay(Order.good()), "succeeded");
            client.pay(Order.good()
                    .with("scheduled_at", Instant.now().plusSeconds(2).toString()));
            sql.run("update outbox set due_at = now() - interval '1 minute' where state = 'waiting'");
            awaitAllSucceeded(2);
        }
        rig.execute("vacuum outbox");
    }

    @ParameterizedTest
    @EnumSource
    @Slow
    void relayKilledAroundTheSendLosesNothing(Moment moment) {
        relay.runAsProcess(Node.SHORT_LEASE).start();
        Trap send = rig.sqsProxy().trapSend(moment);
        client.pay(Order.good());
        send.awaitCaught();

        relay.process().kill();
        send.cut();
        relay.runWith(Map.of());

        report("finished", awaitAllSucceeded(1));
    }

    @Test
    @Slow
    void rowThatCannotBeProcessedBacksOffWithItsReasonAndHoldsUpNothing() {
        relay.stop();
        client.pay(Order.good());
        try (Sql sql = rig.sql()) {
            long broken =
                    sql.number("update payment set currency = 'ZZZ' where seq = (select id from outbox) returning seq");
            try {
                client.payMany(1000);
                relay.start();

                Await.until("only the broken row is left", () -> rig.outboxSize() == 1);
                Await.until(
                        "it backs off by more than a second, with its reason",
                        () -> sql.run(
                                        "select last_error from outbox where state = 'waiting' and due_at > now() + '1 s'")
                                .contains("ZZZ is not an ISO 4217 currency."));
            } finally {
                sql.run("update payment set currency = 'USD' where seq = ?", broken);
            }
        }
        awaitAllSucceeded(1001);
    }

    @ParameterizedTest
    @ValueSource(strings = {"purged", "restarted"})
    @Slow
    void everythingFinishesAfterTheQueueLosesItsMessages(String loss) {
        worker.stop();
        client.payMany(100);
        Await.until("every row is sent", () -> Set.copyOf(idsSent()).size() == 100);

        if (loss.equals("purged")) {
            rig.purge(rig.sqs().queues().payments());
        } else {
            rig.sqs().kill();
            rig.sqs().start();
        }
        worker.start();

        awaitAllSucceeded(100);
        assertThat(idsSent()).hasSizeGreaterThan(100);
    }

    @Test
    @Slow
    void backlogBuiltWhileSqsIsAwayWaitsInPostgresAndDrains() {
        relay.runAsProcess(Map.of()).start();
        int backlog = 5 * WINDOW;
        long relayPid = relay.process().pid();
        rig.sqsProxy().goAway();

        Parallel.run(backlog, 64, _ -> client.post(Order.good()).ok());

        assertThat(rig.sqsProxy().disturbedCalls()).isPositive();
        assertThat(rig.outboxSize()).isEqualTo(backlog);
        rig.sqsProxy().heal();
        // The relay holds no more than what is queued, so the window bounds its memory too.
        Await.until("the backlog has drained", () -> {
            assertThat(rig.count("select count(*) from outbox where state = 'queued'"))
                    .isLessThanOrEqualTo(WINDOW);
            return rig.outboxSize() == 0;
        });
        awaitAllSucceeded(backlog);
        assertThat(relay.process().isAlive() && relay.process().pid() == relayPid)
                .isTrue();
    }

    @Test
    @Slow
    void workersStoppedForLongFindABoundedNumberOfCopies() {
        int window = 4;
        worker.stop();
        relay.runWith(Map.of("PAYONCE_GATEWAY_RATE", Integer.toString(window))).start();
        String queue = rig.sqs().queues().payments();
        client.payMany(8);
        Await.until("the window is full", () -> idsSent().size() >= window);
        rig.purge(queue);

        // Each turn stands for ten seconds without a worker.
        int checks = rig.sqsProxy().depthChecks();
        try (Sql sql = rig.sql()) {
            Await.until("the relay has had ten chances to resend", () -> {
                sql.run("update outbox set due_at = now() where state = 'queued' and due_at > now()");
                return rig.sqsProxy().depthChecks() >= checks + 10;
            });
        }

        assertThat(idsSent()).hasSizeGreaterThan(window);
        // It resends only until the queue is as deep as the window.
        assertThat(rig.depth(queue)).isBetween(window, 2 * window - 1);
        worker.start();
        awaitAllSucceeded(8);
        assertThat(rig.depth(rig.sqs().queues().paymentsDead())).isZero();
    }

    private List<Long> idsSent() {
        return rig.sqsProxy().sent().stream()
                .filter(Sent::accepted)
                .flatMap(sent -> sent.ids().stream())
                .toList();
    }
}
