package dev.payonce.core.gateway;

import static java.util.Objects.requireNonNull;

import dev.payonce.platform.telemetry.Traces;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Times, counts and traces the calls to the gateway. Every series starts at zero, so its first rise shows in a rate. */
public final class GatewayCallMetrics {
    private static final Duration[] BUCKETS = LongStream.of(10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private record Meters(String spanName, Timer latency, Map<CallResult, Counter> calls) {}

    private final Traces traces;
    private final Map<Operation, Meters> byOperation = new EnumMap<>(Operation.class);

    public GatewayCallMetrics(MeterRegistry registry, Traces traces) {
        this.traces = traces;
        for (Operation operation : Operation.values()) {
            String name = operation == Operation.LOOKUP ? "books" : label(operation);
            Timer latency = Timer.builder("payonce.gateway.latency")
                    .tag("operation", name)
                    .serviceLevelObjectives(BUCKETS)
                    .register(registry);
            Map<CallResult, Counter> calls = new EnumMap<>(CallResult.class);
            for (CallResult result : CallResult.values()) {
                calls.put(
                        result, registry.counter("payonce.gateway.calls", "operation", name, "result", label(result)));
            }
            byOperation.put(operation, new Meters("gateway " + name, latency, calls));
        }
    }

    /** Starts timing a call. The caller passes the call's result to the returned consumer. */
    public Consumer<CallResult> start(Operation operation) {
        Meters meters = requireNonNull(byOperation.get(operation));
        Span span = traces.call(meters.spanName());
        long start = System.nanoTime();
        return result -> {
            meters.latency().record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
            requireNonNull(meters.calls().get(result)).increment();
            if (span.isRecording()) {
                boolean normal = result == CallResult.OK || result == CallResult.DECLINED;
                span.setAttribute("result", label(result));
                span.setStatus(normal ? StatusCode.UNSET : StatusCode.ERROR).end();
            }
        };
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
