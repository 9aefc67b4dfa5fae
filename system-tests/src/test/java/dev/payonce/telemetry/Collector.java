package dev.payonce.telemetry;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.KeyValue;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Receives spans over OTLP on loopback. */
final class Collector implements AutoCloseable {
    record Span(String service, String name, String trace, String id, String parent, Map<String, String> attributes) {}

    private final HttpServer server;
    private final Queue<Span> spans = new ConcurrentLinkedQueue<>();

    Collector() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/v1/traces", this::receive);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    List<Span> spans() {
        return List.copyOf(spans);
    }

    /** The way down to each span of the trace that has no children. */
    List<String> paths(String trace) {
        List<Span> all =
                spans.stream().filter(span -> span.trace().equals(trace)).toList();
        return all.stream()
                .filter(span -> all.stream().noneMatch(child -> child.parent().equals(span.id())))
                .map(leaf -> path(leaf, all))
                .toList();
    }

    private static String path(Span span, List<Span> all) {
        return all.stream()
                        .filter(parent -> parent.id().equals(span.parent()))
                        .map(parent -> path(parent, all) + " > ")
                        .collect(joining())
                + span.service() + ": " + span.name();
    }

    private void receive(HttpExchange exchange) throws IOException {
        try (exchange) {
            for (var batch : ExportTraceServiceRequest.parseFrom(exchange.getRequestBody())
                    .getResourceSpansList()) {
                String service = texts(batch.getResource().getAttributesList()).get("service.name");
                batch.getScopeSpansList().stream()
                        .flatMap(scope -> scope.getSpansList().stream())
                        .forEach(span -> spans.add(new Span(
                                service,
                                span.getName(),
                                hex(span.getTraceId()),
                                hex(span.getSpanId()),
                                hex(span.getParentSpanId()),
                                texts(span.getAttributesList()))));
            }
            exchange.sendResponseHeaders(200, -1);
        }
    }

    private static Map<String, String> texts(List<KeyValue> attributes) {
        return attributes.stream()
                .collect(toMap(KeyValue::getKey, each -> each.getValue().getStringValue()));
    }

    private static String hex(ByteString id) {
        return HexFormat.of().formatHex(id.toByteArray());
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
