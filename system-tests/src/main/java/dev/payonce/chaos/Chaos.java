package dev.payonce.chaos;

import dev.payonce.audit.Auditor;
import dev.payonce.audit.Auditor.Verdict;
import dev.payonce.audit.Violation.Kind;
import dev.payonce.dev.process.Checkout;
import dev.payonce.dev.process.Child;
import dev.payonce.rig.Client;
import dev.payonce.rig.Rig;
import dev.payonce.rig.Rig.Role;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.logging.LogManager;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** {@code ./payonce chaos}: load under faults, then the audit. The seed fixes the faults, not the scheduling. */
public final class Chaos {
    private static final String USAGE = "Usage: ./payonce chaos [--seed N] [--payments N], with 1 to 200,000 payments.";
    private static final int DEFAULT_PAYMENTS = 5000;
    private static final int MAX_PAYMENTS = 200_000;

    private Chaos() {}

    static void main(String[] args) throws IOException {
        long seed = ThreadLocalRandom.current().nextLong(1_000_000);
        long payments = DEFAULT_PAYMENTS;
        List<String> words =
                Stream.of(args).flatMap(arg -> Stream.of(arg.split("=", 2))).toList();
        for (int i = 0; i < words.size(); i += 2) {
            String value = i + 1 < words.size() ? words.get(i + 1).replaceAll("[_,](?=\\d{3})", "") : "";
            boolean number = value.matches("-?\\d{1,18}");
            if (number && words.get(i).equals("--seed")) {
                seed = Long.parseLong(value);
            } else if (number && words.get(i).equals("--payments")) {
                payments = Long.parseLong(value);
            } else {
                payments = 0;
                break;
            }
        }
        if (payments < 1 || payments > MAX_PAYMENTS) {
            System.err.println(USAGE);
            System.exit(List.of(args).contains("--help") ? 0 : 2);
        }
        // Flyway would narrate.
        LogManager.getLogManager().reset();
        Child.killAllOnExit();
        System.exit(run(seed, (int) payments, System.out) ? 0 : 1);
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
            try (Audience audience = new Audience(client, seed)) {
                Instant start = Instant.now();
                Storm storm = new Storm(rig, client, new Random(seed), payments, out);
                Storm.Result result = storm.run();
                // Stripe's webhooks give up on an API that is away for long.
                out.println("Reconciling, then auditing.");
                JsonNode reconciliation = rig.reconcile(start, false);
                storm.awaitRest();
                Verdict verdict = auditor.audit(List.of(client), Duration.ofSeconds(30));
                return report(result, verdict, audience.tally(rig), reconciliation, out);
            }
        }
    }

    private static boolean report(
            Storm.Result result, Verdict verdict, Audience.Tally events, JsonNode reconciliation, PrintStream out) {
        out.println("\nInjected");
        result.injected().forEach((mishap, count) -> out.printf("  %4d  %s%n", count, mishap));
        out.printf(
                "%nOutcomes    %s; %d good cards not charged%n", new TreeMap<>(verdict.statuses()), result.uncharged());
        out.printf(
                "Events      %,d written, %d not in the feed, %d not at the endpoint%n",
                events.written(), events.notInFeed(), events.notAtEndpoint());
        List<JsonNode> findings = reconciliation
                .path("findings")
                .valueStream()
                .filter(each -> !each.path("kind").asString().equals("outside_refund"))
                .toList();
        out.printf(
                "Reconciled  %,d payments and refunds, %d findings besides the refunds made outside%n",
                reconciliation.path("compared").asInt(), findings.size());
        findings.forEach(out::println);
        out.printf(
                "Recovered   %.1f s after the last fault ended%n",
                result.recovery().toMillis() / 1000.0);
        out.printf(
                "Audit       %d lost, %d doubled, %d wrong%n",
                verdict.count(Kind.LOST), verdict.count(Kind.DOUBLED), verdict.count(Kind.WRONG));
        result.crashed().forEach(node -> out.println("Crashed     " + node + " exited by itself"));
        out.print(verdict.explanation());
        boolean passed = verdict.violations().isEmpty()
                && result.crashed().isEmpty()
                && result.uncharged() == 0
                && findings.isEmpty()
                && events.notInFeed() == 0
                && events.notAtEndpoint() == 0;
        out.println("Verdict     " + (passed ? "PASSED" : "FAILED"));
        return passed;
    }
}
