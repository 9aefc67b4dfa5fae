package dev.payonce.audit;

import dev.payonce.rig.Gateway;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A violation, with its payment's timeline beside the gateway's requests. */
final class Explanation {
    private static final String ROW = "  %-28s %-24s %s%n";

    private record Line(Instant at, String ours, String gateways) {}

    private Explanation() {}

    static String of(Violation violation, @Nullable Evidence evidence, Gateway gateway) {
        StringBuilder text =
                new StringBuilder("%s: %s %s%n".formatted(violation.kind(), violation.paymentId(), violation.detail()));
        if (evidence == null) {
            return text.toString();
        }
        List<Line> lines = new ArrayList<>();
        for (JsonNode event : evidence.timeline()) {
            lines.add(new Line(
                    Instant.parse(event.path("timestamp").asString()),
                    event.path("type").asString() + " v" + event.at("/data/version"),
                    ""));
        }
        for (JsonNode request : gateway.requests(evidence.id())) {
            lines.add(new Line(
                    Instant.parse(request.path("at").asString()),
                    "",
                    "%s %s -> %s %s"
                            .formatted(
                                    request.path("operation").asString(),
                                    request.path("intent").asString(""),
                                    request.path("status").isNumber() ? request.path("status") : "no answer",
                                    request.path("fault").asString(""))));
        }
        lines.sort(Comparator.comparing(Line::at));
        text.append(ROW.formatted("time", "Payonce", "gateway"));
        lines.forEach(line -> text.append(ROW.formatted(line.at(), line.ours(), line.gateways())));
        evidence.intents()
                .forEach(intent -> text.append("  ledger: ").append(intent).append('\n'));
        return text.toString();
    }
}
