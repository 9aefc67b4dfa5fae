package dev.payonce.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Trap.Moment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Adds the faults of real SQS to an emulator: it duplicates, reorders, delays and fails entries. */
public final class SqsProxy implements AutoCloseable {
    private static final String JSON = "application/x-amz-json-1.0";
    private static final int BACKLOG = 256;

    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    /** The outbox ids in one entry of a send, and whether it was passed on. */
    public record Sent(List<Long> ids, boolean accepted) {}

    private final URI sqs;
    private final HttpServer server;
    private final Queue<Sent> sent = new ConcurrentLinkedQueue<>();
    private final AtomicInteger entriesToFail = new AtomicInteger();
    private final AtomicInteger disturbedCalls = new AtomicInteger();
    private final AtomicInteger depthChecks = new AtomicInteger();
    private volatile boolean away;
    private volatile boolean duplicating;
    private volatile Duration delay = Duration.ZERO;
    private volatile @Nullable Trap sendTrap;

    public SqsProxy(URI sqs) {
        this.sqs = sqs;
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), BACKLOG);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(Thread::startVirtualThread);
        server.createContext("/", this::handle);
        server.start();
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    /** Every call's connection is dropped. */
    public void goAway() {
        away = true;
    }

    /** Each send is made twice, and each receive holds its messages twice and shuffled. */
    public void duplicateAndReorder() {
        duplicating = true;
    }

    public void delay(Duration delay) {
        this.delay = delay;
    }

    /** Fails the first, third and so on entry of each send inside a 200, until this many have failed. */
    public void failEntries(int count) {
        entriesToFail.set(count);
    }

    public Trap trapSend(Moment moment) {
        Trap trap = new Trap(moment);
        sendTrap = trap;
        return trap;
    }

    /** How many calls were dropped, or receives doubled, since the last heal. */
    public int disturbedCalls() {
        return disturbedCalls.get();
    }

    public int depthChecks() {
        return depthChecks.get();
    }

    /** The entries since the last heal. */
    public List<Sent> sent() {
        return List.copyOf(sent);
    }

    public void heal() {
        away = false;
        duplicating = false;
        delay = Duration.ZERO;
        entriesToFail.set(0);
        Trap trap = sendTrap;
        sendTrap = null;
        if (trap != null) {
            trap.cut();
        }
        disturbedCalls.set(0);
        sent.clear();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            ObjectNode request = JsonMapper.shared().readValue(exchange.getRequestBody(), ObjectNode.class);
            String target = exchange.getRequestHeaders().getFirst("X-Amz-Target");
            if (away) {
                disturbedCalls.incrementAndGet();
                return;
            }
            Await.pause(delay);
            Reply reply = switch (target) {
                case "AmazonSQS.SendMessageBatch" -> send(target, request);
                case "AmazonSQS.ReceiveMessage" -> receive(target, request);
                case "AmazonSQS.GetQueueAttributes" -> {
                    depthChecks.incrementAndGet();
                    yield forward(target, request);
                }
                default -> forward(target, request);
            };
            byte[] body = reply.body().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", JSON);
            exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        } catch (UncheckedIOException serverAway) {
            // The client sees its connection close.
        }
    }

    private Reply send(String target, ObjectNode request) throws IOException {
        Trap trap = sendTrap;
        pass(trap, Moment.BEFORE);
        List<JsonNode> entries = request.path("Entries").valueStream().toList();
        ArrayNode passed = request.putArray("Entries");
        ArrayNode failed = request.arrayNode();
        for (int i = 0; i < entries.size(); i++) {
            JsonNode entry = entries.get(i);
            boolean fails = i % 2 == 0 && entriesToFail.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
            sent.add(new Sent(
                    Stream.of(entry.path("MessageBody").asString().split(","))
                            .map(Long::valueOf)
                            .toList(),
                    !fails));
            if (fails) {
                failed.addObject()
                        .put("Id", entry.path("Id").asString())
                        .put("Code", "InternalError")
                        .put("SenderFault", false);
            } else {
                passed.add(entry);
            }
        }
        Reply reply = passed.isEmpty()
                ? new Reply(200, HttpHeaders.of(Map.of(), (_, _) -> true), "{}")
                : forward(target, request);
        if (duplicating && !passed.isEmpty()) {
            forward(target, request);
        }
        pass(trap, Moment.AFTER);
        return reply.isSuccess() ? with(reply, "Failed", failed) : reply;
    }

    private Reply receive(String target, ObjectNode request) {
        if (!duplicating) {
            return forward(target, request);
        }
        // Doubled, the answer must still be no more than was asked for.
        int asked = request.path("MaxNumberOfMessages").asInt(1);
        Reply reply = forward(target, request.put("MaxNumberOfMessages", Math.max(1, asked / 2)));
        List<JsonNode> messages =
                new ArrayList<>(reply.json().path("Messages").valueStream().toList());
        if (messages.isEmpty() || asked < 2) {
            return reply;
        }
        disturbedCalls.incrementAndGet();
        messages.addAll(List.copyOf(messages));
        Collections.shuffle(messages);
        return with(reply, "Messages", request.arrayNode().addAll(messages));
    }

    private Reply forward(String target, JsonNode request) {
        return Http.send("POST", sqs, request, Map.of("Content-Type", JSON, "X-Amz-Target", target), Http.PATIENT);
    }

    private static Reply with(Reply reply, String member, JsonNode value) {
        return new Reply(
                reply.status(),
                reply.headers(),
                reply.json().asObject().set(member, value).toString());
    }

    private static void pass(@Nullable Trap trap, Moment moment) throws IOException {
        if (trap != null && !trap.pass(moment)) {
            throw new IOException("The trap cut the call.");
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
