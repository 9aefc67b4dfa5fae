package dev.payonce.platform.telemetry;

import dev.payonce.platform.PeriodicTask;
import dev.payonce.platform.Settings;
import dev.payonce.platform.StartupException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Prints the few gauges that scaling and alarms need, in CloudWatch's embedded metric format. CloudWatch Logs makes
 * metrics of such lines, so a service needs no client and no permission, and cannot be delayed by CloudWatch.
 */
record CloudWatch(String namespace, MeterRegistry meters) {
    /** Busy slots come in bursts, so a minute's average needs many samples. */
    private static final Duration PAUSE = Duration.ofSeconds(5);

    private static final List<Metric> METRICS = List.of(
            new Metric("WorkerBusyShare", "payonce.slots.busy.ratio", _ -> true),
            // Bulk payments wait for hours by design.
            new Metric(
                    "OldestDueSeconds",
                    "payonce.backlog.oldest.seconds",
                    gauge -> has(gauge, "lane", "payments") && !has(gauge, "priority", "bulk")),
            new Metric("LockWaits", "payonce.postgres.lock.waits", _ -> true),
            new Metric("GatewayDown", "payonce.gateway.down", _ -> true),
            new Metric("GatewayListForbidden", "payonce.gateway.list.forbidden", _ -> true),
            new Metric("RestoreChecking", "payonce.restore.checking", _ -> true),
            new Metric("RestoreHeld", "payonce.restore.held", _ -> true),
            new Metric("RefundsAwaitingOperator", "payonce.refunds.awaiting.operator", _ -> true),
            new Metric(
                    "ReconciliationFindings",
                    "payonce.reconciliation.findings",
                    gauge -> !has(gauge, "kind", "outside_refund")));

    /** The highest of a gauge's wanted series. A process that lacks the gauge, or could not read it, has no value. */
    private record Metric(String name, String gauge, Predicate<Gauge> wanted) {
        OptionalDouble read(MeterRegistry meters) {
            return meters.find(gauge).gauges().stream()
                    .filter(wanted)
                    .mapToDouble(Gauge::value)
                    .filter(Double::isFinite)
                    .max();
        }
    }

    CloudWatch {
        // CloudWatch would drop the lines silently.
        if (!namespace.matches("(?!AWS/)[\\w./-]{1,255}")) {
            throw new StartupException("PAYONCE_CLOUDWATCH_NAMESPACE must be a name such as Payonce/production.");
        }
    }

    /** Null unless a namespace is set. */
    static @Nullable PeriodicTask start(Settings settings, MeterRegistry meters) {
        String namespace = settings.text("PAYONCE_CLOUDWATCH_NAMESPACE", "");
        if (namespace.isEmpty()) {
            return null;
        }
        CloudWatch cloudWatch = new CloudWatch(namespace, meters);
        return new PeriodicTask(
                "print metrics for CloudWatch",
                PAUSE,
                () -> cloudWatch.line(Instant.now()).ifPresent(IO::println));
    }

    Optional<String> line(Instant now) {
        Map<String, Object> line = new TreeMap<>();
        METRICS.forEach(metric -> metric.read(meters).ifPresent(value -> line.put(metric.name(), value)));
        if (line.isEmpty()) {
            return Optional.empty();
        }
        var names = line.keySet().stream().map(name -> Map.of("Name", name)).toList();
        // With no dimension, all processes feed one series.
        var directive = Map.of("Namespace", namespace, "Dimensions", List.of(List.of()), "Metrics", names);
        line.put("_aws", Map.of("Timestamp", now.toEpochMilli(), "CloudWatchMetrics", List.of(directive)));
        return Optional.of(JsonMapper.shared().writeValueAsString(line));
    }

    private static boolean has(Gauge gauge, String tag, String value) {
        return value.equals(gauge.getId().getTag(tag));
    }
}
