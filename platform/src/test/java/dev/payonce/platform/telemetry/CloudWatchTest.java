package dev.payonce.platform.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.platform.Settings;
import dev.payonce.platform.StartupException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class CloudWatchTest {
    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final CloudWatch cloudWatch = new CloudWatch("Payonce/test", meters);

    @Test
    void theOldestDueAgeLeavesOutBulkPaymentsAndWebhooks() {
        gauge("payonce.backlog.oldest.seconds", 3, "lane", "payments", "priority", "look");
        gauge("payonce.backlog.oldest.seconds", 7, "lane", "payments", "priority", "interactive");
        gauge("payonce.backlog.oldest.seconds", 9000, "lane", "payments", "priority", "bulk");
        gauge("payonce.backlog.oldest.seconds", 500, "lane", "webhooks", "priority", "interactive");

        String line = cloudWatch.line(Instant.ofEpochMilli(1234)).orElseThrow();

        assertThat(JsonMapper.shared().readTree(line))
                .isEqualTo(JsonMapper.shared().readTree("""
                {"OldestDueSeconds": 7.0, "_aws": {"Timestamp": 1234, "CloudWatchMetrics": [
                  {"Namespace": "Payonce/test", "Dimensions": [[]], "Metrics": [{"Name": "OldestDueSeconds"}]}]}}"""));
    }

    @Test
    void aGaugeThatCouldNotBeReadIsNotPublished() {
        gauge("payonce.postgres.lock.waits", Double.NaN);

        assertThat(cloudWatch.line(Instant.EPOCH)).isEmpty();
    }

    @Test
    void itIsOffWithoutANamespaceAndRefusesAReservedOne() {
        assertThat(CloudWatch.start(new Settings(Map.of()), meters)).isNull();
        assertThatThrownBy(() -> new CloudWatch("AWS/ECS", meters)).isInstanceOf(StartupException.class);
    }

    private void gauge(String name, double value, String... tags) {
        Gauge.builder(name, () -> value).tags(tags).register(meters);
    }
}
