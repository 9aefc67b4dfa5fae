package dev.payonce.sharing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.dev.parts.Postgres;
import dev.payonce.dev.parts.Programs;
import dev.payonce.dev.process.Child;
import dev.payonce.dev.process.Ports;
import dev.payonce.dev.process.Program;
import dev.payonce.rig.Await;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import dev.payonce.rig.Slow;
import dev.payonce.rig.Sql;
import dev.payonce.schema.Migration;
import dev.payonce.system.SystemTest;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The migration job beside running services, and what it lets their role do. */
class MigrationTest extends SystemTest {
    @Test
    void jobsThatStartAtOnceAllSucceedAndApplyEachMigrationOnce() {
        rig.execute("create database raced");
        String url = rig.database().ownerUrl().replaceFirst("/payonce$", "/raced");
        try {
            // On an empty database, and then as at a deploy that brings no migration.
            for (int round = 0; round < 2; round++) {
                Parallel.run(3, 3, job -> {
                    Migration.run(url, Postgres.SERVICE_ROLE);
                    return job;
                });
            }

            try (Sql sql = new Sql(url)) {
                assertThat(sql.run("select version from flyway_schema_history where success order by installed_rank"))
                        .isEqualTo(IntStream.rangeClosed(1, Migration.VERSION)
                                .mapToObj(Integer::toString)
                                .toList());
            }
        } finally {
            rig.execute("drop database raced with (force)");
        }
    }

    @Test
    @Slow
    void aJobThatCannotLockATableGivesWayToPaymentsAndThenGivesUp() {
        try (Sql longTransaction = rig.sql();
                Sql history = rig.sql()) {
            // The job then takes version 9 for pending, which begins by altering the table that every charge reads.
            history.run("create temporary table hidden as select * from flyway_schema_history where version::int >= 9");
            history.run("delete from flyway_schema_history where version::int >= 9");
            longTransaction.run("begin");
            // As any read does. It stops the job, and no service.
            longTransaction.run("lock table lane in access share mode");
            Child job = new Program("schema")
                    .env("PAYONCE_DATABASE_URL", rig.database().ownerUrl())
                    .env("PAYONCE_SERVICE_ROLE", Postgres.SERVICE_ROLE)
                    .start(rig.log("migration"));
            try (job) {
                Await.until(
                        "the job waits",
                        () -> rig.count(
                                        "select count(*) from pg_locks where relation = 'lane'::regclass and not granted")
                                > 0);

                client.payUntil(Order.good(), "succeeded");

                Await.until("the job has ended", () -> !job.isAlive());
                assertThatThrownBy(job::awaitReady).hasMessageContainingAll("status 1", "A table stayed locked");
            } finally {
                history.run("insert into flyway_schema_history table hidden");
            }
        }
    }

    /** The first release marks each confirm, capture and refund with one statement that has both of these parts. */
    @Test
    void theFirstReleasesStatementsCanNeitherMoveMoneyNorWriteAnEvent() {
        try (Sql service = new Sql(rig.database().serviceUrl())) {
            assertThatThrownBy(() -> service.run("select pass_gate()"))
                    .hasMessageContaining("function pass_gate() does not exist");
            assertThatThrownBy(() -> service.run("""
                            insert into event (place, subject, version, account_seq, occurred_at, status, has_reference, type, bulk)
                            select (select shift + pg_current_xact_id()::text::bigint from feed), seq, version, account_seq,
                                   updated_at, status, gateway_reference is not null, 'payment.updated', bulk
                            from payment where false""")).hasMessageContaining("column \"shift\" does not exist");
        }
    }

    @Test
    @Slow
    void aServiceThatIsTooOldForTheSchemaNeitherChargesNorStarts() {
        long oldest = rig.count("select oldest_schema_version from compatibility");
        Order order = Order.good();
        Fault create = gateway.fault("create", "customer", order.customer(), "hold", "after");
        String id = client.pay(order);
        create.awaitFired(1);

        rig.execute("update compatibility set oldest_schema_version = " + (Migration.VERSION + 1));
        try (Child another = Programs.api(rig.database().serviceUrl(), Ports.free(), Ports.free(), rig.adminPassword())
                .jvmOptions(Program.QUICK_JIT)
                .start(_ -> {})) {
            create.remove();

            Await.until("the worker has been refused", () -> logged().toString().contains("too old for the schema"));
            assertThatThrownBy(another::awaitReady).hasMessageContainingAll("status 1", "too old");
            assertThat(gateway.operations(id)).contains("create").doesNotContain("confirm");
        } finally {
            rig.execute("update compatibility set oldest_schema_version = " + oldest);
        }
        // Stands for the rest of the lease.
        rig.execute("update outbox set due_at = now()");
        client.awaitStatus(id, "succeeded");
    }

    @Test
    void aRoleThatDoesNotExistIsRefusedByName() {
        assertThatThrownBy(() -> Migration.run(rig.database().ownerUrl(), "nobody"))
                .hasMessageStartingWith("PAYONCE_SERVICE_ROLE names no role.");
    }

    @Test
    void theServicesRoleCanChangeNeitherTheSchemaNorTheRecord() {
        List<String> forbidden = List.of(
                "create table extra (id int)",
                "create schema extra",
                "create function extra() returns int return 1",
                "alter table payment add column extra int",
                "alter table outbox disable trigger all",
                "create index on payment (amount)",
                "drop table outbox",
                "drop function close_gate",
                "truncate outbox",
                "delete from payment",
                "delete from audit",
                "update flyway_schema_history set success = false",
                "update compatibility set oldest_schema_version = 1",
                "select setval('subject_seq', 1)");

        try (Sql service = new Sql(rig.database().serviceUrl())) {
            assertThat(forbidden)
                    .allSatisfy(statement -> assertThatThrownBy(() -> service.run(statement))
                            .as(statement)
                            .hasMessageFindingMatch("permission denied|must be owner"));
        }
    }
}
