package dev.payonce.worker.stripe;

import dev.payonce.outbox.telemetry.Traces;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Times, counts and traces the calls to the gateway. Every series starts at zero, so its first rise shows in a rate. */
public final class Calls {
    private static final Duration[] BUCKETS = LongStream.of(10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    enum Operation {
        CREATE,
        CONFIRM,
        CAPTURE,
        READ,
        CANCEL,
        REFUND,
        /** What a reconciliation, a sync or a refund looks up. */
        BOOKS
    }

    private enum Result {
        OK,
        DECLINED,
        REFUSED,
        RATE_LIMITED,
        KEY_REFUSED,
        ERROR,
        NO_ANSWER;

        static Result of(int status) {
            return switch (status) {
                case 0 -> NO_ANSWER;
                case 200 -> OK;
                case 402 -> DECLINED;
                case 429 -> RATE_LIMITED;
                case 401, 403 -> KEY_REFUSED;
                default -> status >= 500 ? ERROR : REFUSED;
            };
        }
    }

    private record Meters(String spanName, Timer latency, List<Counter> byResult) {}

    private final Traces traces;
    private final List<Meters> byOperation;

    public Calls(MeterRegistry registry, Traces traces) {
        this.traces = traces;
        this.byOperation = Stream.of(Operation.values())
                .map(operation -> meters(label(operation), registry))
                .toList();
    }

    /** Returns what ends the call, given its HTTP status, or 0 if no answer could be read. */
    @SuppressWarnings("EnumOrdinal") // The lists are made from the same enums.
    IntConsumer start(Operation operation) {
        Meters meters = byOperation.get(operation.ordinal());
        Span span = traces.call(meters.spanName());
        long start = System.nanoTime();
        return status -> {
            Result result = Result.of(status);
            meters.latency().record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
            meters.byResult().get(result.ordinal()).increment();
            if (span.isRecording()) {
                span.setAttribute("result", label(result))
                        .setStatus(
                                result == Result.OK || result == Result.DECLINED ? StatusCode.UNSET : StatusCode.ERROR)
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
                Stream.of(Result.values())
                        .map(result -> registry.counter(
                                "payonce.gateway.calls", "operation", operation, "result", label(result)))
                        .toList());
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
