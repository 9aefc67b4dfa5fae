package dev.payonce.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.dev.parts.Postgres;
import dev.payonce.dev.parts.Programs;
import dev.payonce.dev.parts.Queues;
import dev.payonce.dev.process.Child;
import dev.payonce.dev.process.Ports;
import dev.payonce.dev.process.Program;
import dev.payonce.rig.Await;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Parallel;
import dev.payonce.rig.Slow;
import dev.payonce.rig.Sql;
import dev.payonce.rig.SqsProxy;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** What the programs do with the settings that {@code deploy/} gives them. */
@Slow
class DeployedProgramsTest extends SystemTest {
    private final List<String> output = new CopyOnWriteArrayList<>();

    @Test
    void aWorkerPublishesItsBusyShareAndAnApiTheDatabasesGauges() {
        String url = rig.database().serviceUrl();
        Map<String, String> settings = Map.of(
                "PAYONCE_CLOUDWATCH_NAMESPACE",
                "Payonce/test",
                "PAYONCE_WORKER_SLOTS",
                "100",
                "PAYONCE_LOG_FORMAT",
                "json");
        worker.stop();
        Fault held = gateway.fault("create", "hold", "before", "times", 25);
        try (Child _ = start(Programs.api(url, Ports.free(), Ports.free(), rig.adminPassword())
                        .env(settings));
                Child busy = start(Programs.worker(url, Ports.free(), rig.sqs().queues(), gateway.url())
                        .env(settings))) {
            busy.awaitReady();
            client.payMany(25);

            Await.until(
                    "a quarter of its slots are published as busy",
                    () -> published("WorkerBusyShare").contains(0.25));
            for (String metric : List.of(
                    "OldestDueSeconds",
                    "LockWaits",
                    "ReconciliationFindings",
                    "GatewayDown",
                    "GatewayListForbidden",
                    "RestoreChecking",
                    "RestoreHeld",
                    "RefundsAwaitingOperator")) {
                Await.until(metric + " is published", () -> !published(metric).isEmpty());
            }
            held.remove();
            awaitAllSucceeded(25);
        }
    }

    @Test
    void programsThatStartBeforeTheirServersWaitForThemAndSaySoOnce() {
        String databaseAway = "Cannot reach the database";
        String queueAway = "Cannot reach the queue in PAYONCE_PAYMENTS_QUEUE_URL";
        SqsProxy sqs = new SqsProxy(rig.sqs().queues().endpoint());
        Queues queues = rig.sqs().queues().via(sqs.url());
        String url = rig.database().serviceUrl();
        rig.postgres().kill();
        sqs.goAway();
        try (sqs;
                Child job = start(new Program("schema")
                        .env("PAYONCE_DATABASE_URL", rig.database().ownerUrl())
                        .env("PAYONCE_SERVICE_ROLE", Postgres.SERVICE_ROLE));
                Child task = start(reconciliation("1m"));
                Child lateRelay = start(Programs.relay(url, Ports.free(), queues));
                Child lateWorker = start(Programs.worker(url, Ports.free(), queues, gateway.url()))) {
            Await.until("all wait for the database", () -> said(databaseAway) >= 4);
            rig.postgres().start();
            Await.until("the services wait for the queue", () -> said(queueAway) >= 2);
            assertThat(List.of(job.awaitExit(), task.awaitExit()))
                    .as("%s", output)
                    .containsOnly(0);
            sqs.heal();

            lateRelay.awaitReady();
            lateWorker.awaitReady();
            assertThat(List.of(said(databaseAway), said(queueAway))).containsExactly(4L, 2L);
        }
    }

    @Test
    void aQueueThatDoesNotExistStopsARelayWithNoWait() {
        Queues queues = rig.sqs().queues();
        Child typo = start(Programs.relay(rig.database().serviceUrl(), Ports.free(), queues)
                .env("PAYONCE_PAYMENTS_QUEUE_URL", queues.payments() + "-typo"));

        assertThat(typo.awaitExit()).isOne();
        assertThat(output.getLast()).contains("Cannot use the queue in PAYONCE_PAYMENTS_QUEUE_URL");
        assertThat(said("Cannot reach")).isZero();
    }

    @Test
    void aScheduledReconciliationThatRunsTwiceRecordsAnOutsideRefundOnce() {
        String id = client.payMany(1).getFirst();
        rig.awaitNoWork();
        gateway.outsider("/v1/refunds", "amount=300&payment_intent=" + text(client.read(id), "gateway_reference"))
                .ok();

        List<Integer> statuses =
                Parallel.run(2, 2, _ -> start(reconciliation("1m")).awaitExit());

        assertThat(statuses).as("%s", output).containsExactly(0, 0);
        assertThat(output).filteredOn(line -> line.contains(" is finished: ")).hasSize(2);
        rig.awaitNoWork();
        assertThat(texts(client.list("/v1/refunds"), "amount")).containsExactly("300");
    }

    @Test
    void aScheduledReconciliationThatFailsEndsWithAnError() {
        Fault down = gateway.fault("list", "answer", "lock_timeout_429");
        Child task = start(reconciliation("1m"));
        down.awaitFired(1);

        Await.until("it has used up its tries", () -> {
            rig.execute("update outbox set failures = 100 where kind = 'reconciliation'");
            return !task.isAlive();
        });

        assertThat(task.awaitExit()).isOne();
        assertThat(output.getLast()).contains(" is failed: ", "The gateway could not be read");
    }

    @Test
    void anOwnerWhoIsNoSuperuserMakesARoleThatSeesStatisticsAndCannotChangeTheSchema() {
        rig.execute("create role master login createrole password 'the master''s'");
        rig.execute("grant pg_monitor to master with admin option");
        rig.execute("create database managed owner master");
        String address =
                "@" + URI.create(rig.database().ownerUrl()).getAuthority().replaceAll(".*@", "") + "/managed";

        for (String password : List.of("first", "it's-rotated")) {
            Program job = new Program("schema")
                    .env("PAYONCE_DATABASE_URL", "postgresql://master" + address)
                    .env("PAYONCE_DATABASE_PASSWORD", "the master's")
                    .env("PAYONCE_SERVICE_ROLE", "made")
                    .env("PAYONCE_SERVICE_ROLE_PASSWORD", password);
            assertThat(start(job).awaitExit()).as("%s", output).isZero();
        }

        try (Sql service = new Sql("postgresql://made:it's-rotated" + address)) {
            assertThat(service.run("show statement_timeout")).containsExactly("5s");
            assertThat(service.run("select pg_has_role('pg_read_all_stats', 'usage')"))
                    .containsExactly("t");
            assertThat(service.number("select count(*) from payment")).isZero();
            assertThatThrownBy(() -> service.run("create table mine ()")).hasMessageContaining("permission denied");
            assertThatThrownBy(() -> service.run("alter table payment add x int"))
                    .hasMessageContaining("must be owner");
        }
        assertThat(output).noneMatch(line -> line.contains("rotated") || line.contains("master's"));
    }

    @Test
    void runningServicesAndAnOlderMigrationJobAcceptANewerSchema() {
        List<String> tables = List.of("payment", "outbox", "event", "refund");
        // Enough for the driver to have prepared its statements on the old schema.
        client.payMany(100);
        rig.awaitNoWork();
        tables.forEach(table -> rig.execute("alter table " + table + " add newer text"));
        rig.execute("""
                insert into flyway_schema_history (installed_rank, version, description, type, script, installed_by, execution_time, success)
                values (9999, '9999', 'newer', 'SQL', 'V9999__newer.sql', 'test', 0, true)""");
        try {
            Program job = new Program("schema")
                    .env("PAYONCE_DATABASE_URL", rig.database().ownerUrl())
                    .env("PAYONCE_SERVICE_ROLE", Postgres.SERVICE_ROLE);
            assertThat(start(job).awaitExit()).as("%s", output).isZero();

            String id = client.payMany(20).getFirst();
            awaitAllSucceeded(120);
            client.awaitRefund(client.refund(id, 100), "succeeded");
        } finally {
            rig.execute("delete from flyway_schema_history where installed_rank = 9999");
            tables.forEach(table -> rig.execute("alter table " + table + " drop newer"));
        }
    }

    /** With the password apart from the URL, as Secrets Manager gives it. */
    private Program reconciliation(String last) {
        String url = rig.database().serviceUrl();
        String password = URI.create(url).getUserInfo().replaceFirst("[^:]*:", "");
        return new Program("payment-worker")
                .env("PAYONCE_DATABASE_URL", url.replace(":" + password + "@", "@"))
                .env("PAYONCE_DATABASE_PASSWORD", password)
                .env("PAYONCE_RECONCILE_LAST", last);
    }

    private Child start(Program program) {
        return program.jvmOptions(Program.QUICK_JIT).start(rig.log("deployed").andThen(output::add));
    }

    private long said(String text) {
        return output.stream().filter(line -> line.contains(text)).count();
    }

    private List<Double> published(String metric) {
        return output.stream()
                .filter(line -> line.contains("\"_aws\""))
                .map(JsonMapper.shared()::readTree)
                .filter(line -> line.at("/_aws/CloudWatchMetrics/0/Metrics")
                        .findValuesAsString("Name")
                        .contains(metric))
                .map(line -> line.path(metric).asDouble())
                .toList();
    }
}
