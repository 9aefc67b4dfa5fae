package dev.payonce.platform.telemetry;

import dev.payonce.platform.Settings;
import dev.payonce.platform.StartupException;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.TracerProvider;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * Starts spans. A trace crosses the outbox and SQS as a W3C {@code traceparent}, which only a sampled one has: for any
 * other, the text is null and the span is {@link Span#getInvalid()}, on which every call does nothing.
 */
public final class Traces implements AutoCloseable {
    public static final String HEADER = "traceparent";

    /** Further spans are dropped, so a collector that is down costs a few megabytes and delays nothing. */
    private static final int MAX_QUEUED_SPANS = 4096;

    private static final Duration EXPORT_EVERY = Duration.ofSeconds(1);

    /** A collector that is down must not delay a shutdown. */
    private static final Duration LAST_EXPORT = Duration.ofSeconds(2);

    private static final TextMapGetter<String> ONLY_THE_HEADER = new TextMapGetter<>() {
        @Override
        public Iterable<String> keys(String traceparent) {
            return List.of(HEADER);
        }

        @Override
        public @Nullable String get(@Nullable String traceparent, String key) {
            return key.equals(HEADER) ? traceparent : null;
        }
    };

    private final TracerProvider provider;
    private final Tracer tracer;

    private Traces(TracerProvider provider) {
        this.provider = provider;
        this.tracer = provider.get("dev.payonce");
    }

    /** Without an endpoint there is no exporter. A context that another service began is still passed on. */
    static Traces open(Settings settings, String service) {
        String endpoint = settings.text("PAYONCE_OTLP_ENDPOINT", "");
        int percent = settings.integer("PAYONCE_TRACE_PERCENT", 100, 0, 100);
        if (endpoint.isEmpty()) {
            return new Traces(TracerProvider.noop());
        }
        if (!endpoint.matches("https?://([a-zA-Z0-9.-]+|\\[[0-9a-fA-F:]+])(:\\d{1,5})?(/[\\w./~-]*)?")) {
            throw new StartupException("PAYONCE_OTLP_ENDPOINT must be a URL such as http://localhost:4318.");
        }
        OtlpHttpSpanExporter exporter = OtlpHttpSpanExporter.builder()
                .setEndpoint(endpoint.replaceFirst("(/v1/traces)?/*$", "/v1/traces"))
                .build();
        return new Traces(SdkTracerProvider.builder()
                .addResource(Resource.builder()
                        .put("service.name", "payonce-" + service)
                        .build())
                .setSampler(Sampler.parentBased(Sampler.traceIdRatioBased(percent / 100.0)))
                .addSpanProcessor(BatchSpanProcessor.builder(exporter)
                        .setMaxQueueSize(MAX_QUEUED_SPANS)
                        .setScheduleDelay(EXPORT_EVERY)
                        .build())
                .build());
    }

    public boolean exports() {
        return provider instanceof SdkTracerProvider;
    }

    /** A request's span. It begins a trace unless the caller sent one. */
    public Span begin(String name, @Nullable String traceparent) {
        return start(name, SpanKind.SERVER, read(traceparent));
    }

    /** The next span of a row's trace, if the row has one. */
    public Span follow(String name, SpanKind kind, @Nullable String traceparent) {
        Context parent = read(traceparent);
        return Span.fromContext(parent).getSpanContext().isSampled() ? start(name, kind, parent) : Span.getInvalid();
    }

    /** The span of a call to the outside, if this thread is in a trace. */
    public Span call(String name) {
        return Span.current().isRecording() ? start(name, SpanKind.CLIENT, Context.current()) : Span.getInvalid();
    }

    /** Makes the span this thread's, and puts its ids on the log lines. Closing ends it and drops the tags. */
    @SuppressWarnings("MustBeClosedChecker") // The returned scope closes it.
    public static Scope enter(Span span) {
        SpanContext ids = span.getSpanContext();
        if (!ids.isValid()) {
            return MDC::clear;
        }
        MDC.put("trace_id", ids.getTraceId());
        MDC.put("span_id", ids.getSpanId());
        Scope current = span.makeCurrent();
        return () -> {
            current.close();
            span.end();
            MDC.clear();
        };
    }

    /** Adds an attribute to this thread's span and to its log lines. */
    public static void tag(String name, Object value) {
        String text = value.toString();
        MDC.put(name, text);
        Span.current().setAttribute(name, text);
    }

    /** The traceparent to store with work that this thread creates, so that the work joins this thread's trace. */
    public static @Nullable String current() {
        return traceparent(Span.current());
    }

    public static @Nullable String traceparent(Span span) {
        SpanContext ids = span.getSpanContext();
        return ids.isSampled()
                ? "00-" + ids.getTraceId() + "-" + ids.getSpanId() + "-"
                        + ids.getTraceFlags().asHex()
                : null;
    }

    private Span start(String name, SpanKind kind, Context parent) {
        return tracer.spanBuilder(name).setSpanKind(kind).setParent(parent).startSpan();
    }

    private static Context read(@Nullable String traceparent) {
        return traceparent == null
                ? Context.root()
                : W3CTraceContextPropagator.getInstance().extract(Context.root(), traceparent, ONLY_THE_HEADER);
    }

    @Override
    public void close() {
        if (provider instanceof SdkTracerProvider sdk) {
            sdk.shutdown().join(LAST_EXPORT.toMillis(), TimeUnit.MILLISECONDS);
        }
    }
}
