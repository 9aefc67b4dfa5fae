package dev.payonce.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.dev.parts.Queues;
import dev.payonce.rig.Await;
import dev.payonce.rig.Http;
import dev.payonce.rig.Node;
import dev.payonce.rig.Order;
import dev.payonce.rig.Slow;
import dev.payonce.rig.Trap;
import dev.payonce.rig.Trap.Moment;
import dev.payonce.system.SystemTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest extends SystemTest {
    /** Ranges, and the labels by which a query groups or matches. */
    private static final Pattern NOT_A_METRIC = Pattern.compile("\\[.*?]|\\b(by|on) \\(.*?\\)");

    private static final Pattern SELECTOR = Pattern.compile("\\b([a-z]+_\\w+)\\b(?!\\()(\\{.*?})?");

    /** Prometheus adds the job. */
    private static final Pattern EQUALITY = Pattern.compile("\\b(?!job)\\w+=\".*?\"");

    @Test
    void everyMetricThatTheAlertsAndTheDashboardNameIsInARealScrape() throws IOException {
        double accepted = sum("payonce_accepted_total");
        double succeeded = sum("payonce_outcome_seconds_count{priority=\"interactive\",status=\"succeeded\"");
        double declined = sum("payonce_gateway_calls_total{operation=\"confirm\",result=\"declined\"");
        Order replayed = Order.good();
        client.payUntil(replayed, "succeeded");
        client.pay(replayed);
        client.payUntil(Order.of(Order.DECLINED_CARD), "failed");
        Await.until(
                "the gauges have been read",
                () -> api.metric("payonce_reachable") == 1 && relay.metric("payonce_reachable") == 1);

        List<String> scrape = rig.nodes().stream().flatMap(MetricsTest::scrape).toList();
        var selectors = Stream.concat(texts(Promtool.alerts(), "expr").stream(), Promtool.dashboardQueries().stream())
                .flatMap(query -> SELECTOR.matcher(NOT_A_METRIC.matcher(query).replaceAll(""))
                        .results())
                .toList();

        assertThat(selectors).hasSizeGreaterThan(50);
        assertThat(selectors.stream()
                        .filter(selector -> scrape.stream().noneMatch(line -> selects(selector, line)))
                        .map(MatchResult::group))
                .isEmpty();
        assertThat(scrape).noneMatch(line -> line.contains("pay_") || line.contains("acct_"));
        assertThat(sum("payonce_accepted_total") - accepted).isEqualTo(2);
        assertThat(sum("payonce_outcome_seconds_count{priority=\"interactive\",status=\"succeeded\"") - succeeded)
                .isOne();
        assertThat(sum("payonce_gateway_calls_total{operation=\"confirm\",result=\"declined\"") - declined)
                .isOne();
    }

    @Test
    @Slow
    void brokenRowUnreadableMessageAndUnknownPaymentRaiseTheirAlerts(@TempDir Path folder) throws Exception {
        Queues queues = rig.sqs().queues();
        queues.call("SendMessage", Map.of("QueueUrl", queues.payments(), "MessageBody", "not ids"));
        gateway.fault("confirm", "answer", "reset", "times", 1);
        gateway.fault("retrieve", "hold", "after");
        client.payUntil(Order.good(), "unknown");
        rig.execute("update payment set updated_at = now() - interval '1 hour' where seq = (select id from outbox)");
        relay.stop();
        client.pay(Order.good());
        long broken =
                rig.count("update payment set currency = 'ZZZ' where seq = (select max(id) from outbox) returning seq");
        List<Map<String, String>> series;
        try {
            relay.start();
            Await.until(
                    "the gauges show all three",
                    () -> api.metric("payonce_backlog_failing{lane=\"payments\"") == 1
                            && api.metric("payonce_unknown_oldest_seconds{kind=\"payment\"") >= 3600
                            && relay.metric("payonce_dead_letters{lane=\"payments\"") == 1);
            series = Stream.of(api, relay, worker)
                    .flatMap(node -> scrape(node)
                            .filter(line -> line.matches("payonce_(?!\\w+_bucket).*(?<!NaN)"))
                            .map(line -> heldForAnHour(line, node)))
                    .toList();
        } finally {
            rig.execute("update payment set currency = 'USD' where seq = ?", broken);
            rig.endWaits();
        }

        var firing = Stream.of("PayonceWorkKeepsFailing", "PayonceDeadLetters", "PayonceUnknownTooLong")
                .map(alert -> Map.of(
                        "expr",
                        "count(ALERTS{alertstate='firing', alertname='" + alert + "'})",
                        "eval_time",
                        "15m",
                        "exp_samples",
                        List.of(Map.of("labels", "{}", "value", 1))))
                .toList();
        Promtool.run(
                "test",
                folder,
                Map.of(
                        "rule_files", List.of(Promtool.ALERTS.toString()),
                        "tests",
                                List.of(Map.of("interval", "1m", "input_series", series, "promql_expr_test", firing))));
    }

    @Test
    void scrapeAnswersWhileTheDatabaseDoesNotAndShowsNoOldValue() {
        Trap reading = api.database().trap(Moment.BEFORE, "payonce.backlog.due").awaitCaught();
        assertThat(api.metric("payonce_running")).isOne();
        reading.cut();
        Await.until(
                "the API has noticed",
                () -> scrape(api).anyMatch("payonce_reachable{server=\"database\"} 0.0"::equals));

        assertThat(api.metric("payonce_backlog_due")).isNaN();
    }

    private static boolean selects(MatchResult selector, String line) {
        return (line.startsWith(selector.group(1) + "{") || line.startsWith(selector.group(1) + " "))
                && EQUALITY.matcher(selector.group()).results().allMatch(label -> line.contains(label.group()));
    }

    private static Map<String, String> heldForAnHour(String line, Node node) {
        int space = line.lastIndexOf(' ');
        String series = line.substring(0, space);
        String labelled = series.contains("{") ? series.replace("}", ",") : series + "{";
        return Map.of(
                "series", labelled + "instance='" + node + "'}",
                "values", new java.math.BigDecimal(line.substring(space + 1)).toPlainString() + "x60");
    }

    private static Stream<String> scrape(Node node) {
        return Http.get(node.adminUrl().resolve("/actuator/prometheus"))
                .ok()
                .body()
                .lines()
                .filter(line -> !line.startsWith("#"));
    }

    private double sum(String prefix) {
        return rig.nodes().stream().mapToDouble(node -> node.metric(prefix)).sum();
    }
}
