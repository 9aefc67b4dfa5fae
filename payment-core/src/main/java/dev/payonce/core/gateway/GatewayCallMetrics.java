package dev.payonce.core.gateway;

import dev.payonce.platform.telemetry.Traces;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Times, counts and traces the calls to the gateway. Every series starts at zero, so its first rise shows in a rate. */
public final class GatewayCallMetrics {
    private static final Duration[] BUCKETS = LongStream.of(10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private record Meters(String spanName, Timer latency, List<Counter> byResult) {}

    private final Traces traces;
    private final List<Meters> byOperation;

    public GatewayCallMetrics(MeterRegistry registry, Traces traces) {
        this.traces = traces;
        this.byOperation = Stream.of(Operation.values())
                .map(operation -> meters(label(operation), registry))
                .toList();
    }

    /** Returns what ends the call. */
    @SuppressWarnings("EnumOrdinal") // The lists are made from the same enums.
    public Consumer<CallResult> start(Operation operation) {
        Meters meters = byOperation.get(operation.ordinal());
        Span span = traces.call(meters.spanName());
        long start = System.nanoTime();
        return result -> {
            meters.latency().record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
            meters.byResult().get(result.ordinal()).increment();
            if (span.isRecording()) {
                span.setAttribute("result", label(result))
                        .setStatus(
                                result == CallResult.OK || result == CallResult.DECLINED
                                        ? StatusCode.UNSET
                                        : StatusCode.ERROR)
                        .end();
            }
        };
    }

    private static Meters meters(String operation, MeterRegistry registry) {
        return new Meters(
                "gateway " + operation,
                Timer.builder("payonce.gateway.latency")
                        .tag("operation", operation)
                        .serviceLevelObjectives(BUCKETS)
                        .register(registry),
                Stream.of(CallResult.values())
                        .map(result -> registry.counter(
                                "payonce.gateway.calls", "operation", operation, "result", label(result)))
                        .toList());
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
