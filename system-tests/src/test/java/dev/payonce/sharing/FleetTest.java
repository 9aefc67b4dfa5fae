package dev.payonce.sharing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.audit.Auditor;
import dev.payonce.dev.parts.Postgres;
import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Installed;
import dev.payonce.rig.Parallel;
import dev.payonce.rig.Parts;
import dev.payonce.rig.PgBouncer;
import dev.payonce.rig.Rig;
import dev.payonce.rig.Rig.Role;
import dev.payonce.rig.Slow;
import dev.payonce.rig.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@EnabledIfSystemProperty(
        named = "fleet",
        matches = "true",
        disabledReason = "It starts 17 services: ask for it with -Dfleet.")
@Slow
class FleetTest {
    private static final int PAYMENTS = 5000;
    private static final int REFUNDS = 500;

    @Test
    void twelveWorkersAndFourApisShareTwentyServerConnections() throws IOException {
        Installed.program("pgbouncer");
        Parts chosen = Parts.chosen();
        try (Rig rig = new Rig(
                        Path.of("target", "fleet.log"),
                        new Parts(chosen.databaseInContainer(), chosen.queuesInContainer(), true));
                Sql sql = rig.sql()) {
            rig.add(Role.RELAY);
            // A few at a time, or on two cores they would time out as they connect.
            for (int wave = 0; wave < 4; wave++) {
                List.of(Role.API, Role.WORKER, Role.WORKER, Role.WORKER).forEach(rig::add);
                rig.heal();
            }
            rig.gateway().latency(100);
            Client client = rig.newClient();
            LongSupplier outboxSize = () -> sql.number("select count(*) from outbox");
            Auditor auditor = new Auditor(rig.gateway(), outboxSize);
            AtomicLong mostAtServer = new AtomicLong();

            CompletableFuture<List<String>> load = CompletableFuture.supplyAsync(
                    () -> {
                        List<String> ids = client.payMany(PAYMENTS);
                        return Parallel.run(REFUNDS, 16, i -> {
                            client.awaitStatus(ids.get(i), "succeeded");
                            return client.refund(ids.get(i), 100);
                        });
                    },
                    Thread::startVirtualThread);
            Duration took = Await.until("all is done", Duration.ofMinutes(5), () -> {
                mostAtServer.accumulateAndGet(
                        sql.number("select count(*) from pg_stat_activity where usename = ?", Postgres.SERVICE_ROLE),
                        Math::max);
                return load.isDone() && outboxSize.getAsLong() == 0;
            });
            load.join();

            int atPooler = rig.nodes().stream()
                    .mapToInt(node -> node.database().connections())
                    .sum();
            Auditor.Verdict verdict = auditor.audit(List.of(client), Duration.ofSeconds(30));
            System.out.printf(
                    "%,d payments and %,d refunds in %d s; %d connections to PgBouncer, at most %d to the server; %d violations.%n",
                    PAYMENTS,
                    REFUNDS,
                    took.toSeconds(),
                    atPooler,
                    mostAtServer.get(),
                    verdict.violations().size());
            assertThat(verdict.violations())
                    .withFailMessage(verdict.explanation())
                    .isEmpty();
            assertThat(verdict.statuses()).isEqualTo(Map.of("succeeded", PAYMENTS));
            assertThat(mostAtServer.get()).isBetween(1L, (long) PgBouncer.SERVER_CONNECTIONS);
            assertThat(atPooler).isGreaterThan(PgBouncer.SERVER_CONNECTIONS);
            assertThat(rig.nodes(Role.WORKER))
                    .allSatisfy(worker ->
                            assertThat(worker.metric("payonce_attempts_total")).isPositive());
        }
    }
}
