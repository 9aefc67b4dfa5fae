package dev.payonce.chaos;

import dev.payonce.audit.Auditor.Verdict;
import dev.payonce.audit.Violation.Kind;
import java.io.PrintStream;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/**
 * All that a run is judged by.
 *
 * @param confirmedOutside the failed payments on which the outsider tried a good card
 * @param reported the payments for which Payonce raised a {@code status_differs} by itself
 * @param wrongKeyIntents how many intents the swapped key's account has
 */
record Report(
        ChaosRun.Result result,
        Verdict verdict,
        EventConsumers.Counts events,
        JsonNode reconciliation,
        List<JsonNode> restores,
        Set<String> confirmedOutside,
        Set<String> reported,
        int wrongKeyIntents) {

    /** Returns whether every promise held. */
    boolean print(PrintStream out) {
        out.println("\nInjected");
        result.injected().forEach((kind, count) -> out.printf("  %4d  %s%n", count, kind));
        out.printf(
                "%nOutcomes    %s; %d good cards not charged, %d charged after their batch's cancel%n",
                new TreeMap<>(verdict.statuses()), result.uncharged(), result.chargedAfterCancel());
        int injectedRestores = result.injected().getOrDefault(FaultKind.RESTORE_DATABASE, 0);
        out.printf(
                "Restores    %d noticed of %d, with %,d intents adopted and %,d payments held%n",
                restores.size(), injectedRestores, sumOfRestores("adopted"), sumOfRestores("held"));
        List<String> falseAlarms =
                reported.stream().filter(id -> !confirmedOutside.contains(id)).toList();
        out.printf(
                "Outsider    tried %d failed payments, and %d were reported as charged; %d others were reported%n",
                confirmedOutside.size(), reported.size() - falseAlarms.size(), falseAlarms.size());
        falseAlarms.forEach(out::println);
        out.printf(
                "Waited      %d intents in processing, and %d refunds for an operator%n",
                result.delayed(), result.resent());
        out.printf("Wrong key   made %d intents%n", wrongKeyIntents);
        out.printf(
                "Events      %,d written, %d not in the feed, %d not at the endpoint%n",
                events.written(), events.notInFeed(), events.notAtEndpoint());
        List<JsonNode> findings = reconciliation
                .path("findings")
                .valueStream()
                .filter(finding -> !isAboutAnOutsider(finding))
                .toList();
        out.printf(
                "Reconciled  %,d payments and refunds, %d findings besides what was done outside%n",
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
                && result.chargedAfterCancel() == 0
                && restores.size() <= injectedRestores
                && falseAlarms.isEmpty()
                && wrongKeyIntents == 0
                && findings.isEmpty()
                && events.notInFeed() == 0
                && events.notAtEndpoint() == 0;
        out.println("Verdict     " + (passed ? "PASSED" : "FAILED"));
        return passed;
    }

    private boolean isAboutAnOutsider(JsonNode finding) {
        String kind = finding.path("kind").asString();
        return kind.equals("outside_refund")
                || (kind.equals("status_differs")
                        && confirmedOutside.contains(finding.path("payment_id").asString("")));
    }

    private long sumOfRestores(String count) {
        return restores.stream()
                .mapToLong(restore -> restore.path(count).asLong())
                .sum();
    }
}
