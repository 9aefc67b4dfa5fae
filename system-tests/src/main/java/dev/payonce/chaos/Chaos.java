package dev.payonce.chaos;

import dev.payonce.audit.Auditor;
import dev.payonce.audit.Auditor.Verdict;
import dev.payonce.dev.cli.Arguments;
import dev.payonce.dev.process.Checkout;
import dev.payonce.dev.process.Child;
import dev.payonce.dev.process.StackException;
import dev.payonce.rig.Client;
import dev.payonce.rig.Order;
import dev.payonce.rig.Rig;
import dev.payonce.rig.Rig.Role;
import dev.payonce.rig.Sql;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.logging.LogManager;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** {@code ./payonce chaos}: load under faults, then the audit. The seed fixes the faults, not the scheduling. */
public final class Chaos {
    private Chaos() {}

    static void main(String[] args) throws IOException {
        if (Arguments.printHelpIfAsked(new Options(), List.of(args))) {
            return;
        }
        Options options;
        try {
            options = Options.parse(List.of(args));
        } catch (StackException e) {
            System.err.println(e.getMessage());
            System.exit(2);
            return;
        }
        // Flyway would narrate.
        LogManager.getLogManager().reset();
        Child.killAllOnExit();
        System.exit(run(options.seed, (int) options.payments, System.out) ? 0 : 1);
    }

    /** Whether every promise held. */
    static boolean run(long seed, int payments, PrintStream out) throws IOException {
        Path log = Checkout.root().resolve("target", "chaos-" + seed + ".log");
        out.printf(
                "Seed %d: %,d payments through two APIs, two relays and two workers. Their log: %s%n",
                seed, payments, log);
        try (Rig rig = new Rig(log)) {
            for (Role role : Role.values()) {
                rig.add(role);
                rig.add(role);
            }
            rig.heal();
            Client client = rig.newClient();
            Auditor auditor = new Auditor(rig.gateway(), rig::outboxSize);
            rig.gateway().sendWebhooks(rig.nodes(Role.API).getFirst(), 2);
            try (EventConsumers consumers = new EventConsumers(client, seed)) {
                Instant start = Instant.now();
                FaultTargets targets = new FaultTargets(rig);
                RecordingClient recorder = new RecordingClient(client, targets.lostPeriods);
                // A wrong key shows only against an intent that every backup knows.
                client.awaitStatus(recorder.pay(Order.good()).ok().text("id"), "succeeded");
                ChaosRun run = new ChaosRun(targets, client, recorder, new Random(seed), payments - 1, out);
                ChaosRun.Result result = run.run();
                Set<String> reported = reported(rig);
                // Stripe's webhooks give up on an API that is away for long.
                out.println("Reconciling, then auditing.");
                JsonNode reconciliation = rig.reconcile(start, false);
                run.awaitNoWork();
                Verdict verdict =
                        auditor.auditRecords(List.of(recorder.clientRecord(reported)), Duration.ofSeconds(30));
                return new Report(
                                result,
                                verdict,
                                consumers.count(rig),
                                reconciliation,
                                targets.operator.restores(),
                                recorder.confirmedOutside,
                                reported,
                                rig.gateway().ledger(FaultKind.OTHER_ACCOUNT).size())
                        .print(out);
            }
        }
    }

    /** From the table, since Attention lists only the oldest. */
    private static Set<String> reported(Rig rig) {
        try (Sql sql = rig.sql()) {
            return sql
                    .run("select payment_id from finding where kind = 'status_differs' and resolved_at is null")
                    .stream()
                    .map(String::valueOf)
                    .collect(Collectors.toSet());
        }
    }
}
