package dev.payonce.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import dev.payonce.rig.Sql;
import dev.payonce.system.SystemTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One account, or somebody without a key, uses up what it can of an API, and a bystander is served all the same. */
class ApiNeighbourFaultsTest extends SystemTest {
    private final List<Socket> sockets = new ArrayList<>();
    private Client bystander;

    @BeforeEach
    void addBystander() {
        bystander = newClient();
    }

    @AfterEach
    void disconnect() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "POST /v1/payments HTTP/1.1\r\nHost: x\r\n",
                "POST /v1/gateway-events/stripe HTTP/1.1\r\nHost: x\r\nContent-Length: 500\r\n\r\n{"
            })
    void connectionsThatStallAreDroppedOldestFirst(String sent) throws IOException {
        open(sent.isEmpty() ? 2100 : 1100, sent);

        assertBystanderIsServed();
        Await.until(
                "some of the first are dropped, before Tomcat's own timeout of 20 s",
                Duration.ofSeconds(15),
                () -> sockets.stream().limit(50).anyMatch(ApiNeighbourFaultsTest::isDropped));
    }

    @Test
    void anAccountWhoseUploadsStallIsTheOneThatIsRefused() throws IOException {
        String stalled = "Content-Type: application/json\r\nContent-Length: 500\r\n\r\n{";
        open(5, head("POST /v1/payments/bulk") + stalled);
        open(900, head("POST /v1/payments") + "Idempotency-Key: k\r\n" + stalled);

        Await.until("its share is used up", () -> {
            Reply reply = ofOneApi(client).send("GET", "/v1/webhook-endpoints", null);
            return reply.status() == 503 && reply.header("Retry-After") != null;
        });

        assertBystanderIsServed();
    }

    @Test
    void slowReadersOfLargePagesKeepNoTurn() throws IOException {
        client.payInBulk(Stream.generate(() -> Order.good().with("metadata", Map.of("text", "x".repeat(50_000))))
                .limit(40)
                .toList());
        // Each asks for more than the network's buffers hold.
        open(6, (head("GET /v1/payments") + "\r\n").repeat(5));
        for (Socket socket : sockets) {
            assertThat(socket.getInputStream().read()).isPositive();
        }

        assertBystanderIsServed();
        assertThat(feed(client).status()).isEqualTo(200);
    }

    @Test
    void requestsThatWaitForALockLeaveConnectionsToOthers() {
        String id = client.payUntil(Order.good(), "succeeded");
        Client ofOneApi = ofOneApi(client);
        try (Sql sql = rig.sql()) {
            sql.run("begin");
            sql.run("select 1 from payment where account_seq = (select max(seq) - 1 from account) for update");
            CompletableFuture<List<Reply>> patches = inBackground(() -> Parallel.run(
                    60, 60, _ -> ofOneApi.send("PATCH", "/v1/payments/" + id, Map.of("metadata", Map.of()))));
            String waiting = "select count(*) from pg_locks where not granted";
            AtomicLong most = new AtomicLong();
            CompletableFuture<Long> mostAtTheEnd = inBackground(() -> {
                Await.until("all have timed out", () -> {
                    most.accumulateAndGet(rig.count(waiting), Math::max);
                    return patches.isDone();
                });
                return most.get();
            });
            Await.until("they wait", () -> most.get() >= 6);

            assertBystanderIsServed();

            assertThat(mostAtTheEnd.join()).isEqualTo(6);
            sql.run("rollback");
        }
    }

    @Test
    void anAccountsWaitersLeaveRoomForAnothers() throws IOException {
        String id = client.pay(Order.nextWeek());
        open(650, head("GET /v1/payments/" + id) + "Prefer: wait=30\r\n\r\n");
        Await.until("the last are not let wait", () -> sockets.stream().anyMatch(ApiNeighbourFaultsTest::isAnswered));
        Fault slow = gateway.fault("confirm", "delay_ms", 300);

        Reply checkout = ofOneApi(bystander)
                .send("POST", "/v1/payments", Order.good().body(), "Idempotency-Key", "one", "Prefer", "wait=30");

        assertThat(checkout.text("status")).isEqualTo("succeeded");
        slow.remove();
        client.cancel(id).ok();
    }

    @Test
    void aCancelOfABatchThatHasNothingNewDoesNotWaitForTheMarksInFlight() {
        client.pay(Order.nextWeek().with("batch", "run"));
        client.send("POST", "/v1/batches/run/cancel", null).ok();
        try (Sql mark = rig.sql()) {
            mark.run("select pg_advisory_lock_shared(hashtext('payonce gate'))");

            assertThat(client.send("POST", "/v1/batches/none/cancel", null).status())
                    .isEqualTo(404);
            assertThat(client.send("POST", "/v1/batches/run/cancel", null).status())
                    .isEqualTo(200);
        }
    }

    private void assertBystanderIsServed() {
        Client ofOneApi = ofOneApi(bystander);
        assertThat(ofOneApi.post(Order.good()).status()).isEqualTo(202);
        assertThat(feed(bystander).status()).isEqualTo(200);
        assertThat(ofOneApi.send(
                                "POST",
                                "/v1/payments/bulk",
                                Map.of("payments", List.of(Order.good().item())))
                        .status())
                .isEqualTo(200);
    }

    private Reply feed(Client account) {
        return ofOneApi(account).send("GET", "/v1/events?limit=1", null);
    }

    private Client ofOneApi(Client account) {
        return new Client(List.of(api.url()), account.apiKey());
    }

    private String head(String methodAndPath) {
        return methodAndPath + " HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer " + client.apiKey() + "\r\n";
    }

    private void open(int connections, String sent) throws IOException {
        for (int i = 0; i < connections; i++) {
            Socket socket = new Socket();
            sockets.add(socket);
            socket.setReceiveBufferSize(4096);
            socket.connect(new InetSocketAddress(api.url().getHost(), api.url().getPort()));
            socket.getOutputStream().write(sent.getBytes(UTF_8));
        }
    }

    private static boolean isDropped(Socket socket) {
        try {
            socket.setSoTimeout(1);
            return socket.getInputStream().read() < 0;
        } catch (IOException e) {
            return !(e instanceof SocketTimeoutException);
        }
    }

    private static boolean isAnswered(Socket socket) {
        try {
            return socket.getInputStream().available() > 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
