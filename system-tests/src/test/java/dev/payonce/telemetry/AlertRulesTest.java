package dev.payonce.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.dev.process.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlertRulesTest {
    private static final Path UNIT_TESTS = Promtool.OPS.resolve("alerts.test.yml");

    @Test
    void rulesPassTheirUnitTests() throws Exception {
        Promtool.run("test", UNIT_TESTS);
    }

    @Test
    void everyAlertHasAUnitTestAndARunbookEntry() throws IOException {
        String unitTests = Files.readString(UNIT_TESTS);
        List<String> runbook = Files.readAllLines(Checkout.root().resolve("docs/operators/runbook.md"));

        assertThat(Promtool.alerts()).isNotEmpty().allSatisfy(rule -> {
            String name = rule.path("alert").asString();
            assertThat(unitTests).contains("alertname=\"" + name + "\"");
            assertThat(runbook).contains("### " + name);
            assertThat(rule.at("/annotations/runbook").asString())
                    .isEqualTo("docs/operators/runbook.md#" + name.toLowerCase(Locale.ROOT));
        });
    }

    @Test
    void dashboardQueriesAreValid(@TempDir Path folder) throws Exception {
        List<String> queries = Promtool.dashboardQueries();
        var rules = IntStream.range(0, queries.size())
                .mapToObj(i -> Map.of("record", "query_" + i, "expr", queries.get(i)))
                .toList();

        assertThat(rules).isNotEmpty();
        Promtool.run("check", folder, Map.of("groups", List.of(Map.of("name", "dashboard", "rules", rules))));
    }
}
