package dev.payonce.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.rig.Await;
import dev.payonce.rig.Feed;
import dev.payonce.rig.Gateway;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Order;
import dev.payonce.rig.Receiver;
import dev.payonce.rig.Slow;
import dev.payonce.rig.Sql;
import dev.payonce.system.SystemTest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

class EventFaultsTest extends SystemTest {
    @Test
    void feedReaderMissesNoEventOfATransactionThatCommitsLate() {
        Feed feed = new Feed(client);
        String slow = client.pay(Order.nextWeek());
        try (Sql sql = rig.sql()) {
            // This stalls the cancel after its event is written, and before its commit.
            sql.run("""
                    create function stall() returns trigger language plpgsql as $$ begin perform pg_sleep(3); return null; end $$;
                    create trigger stall after insert on event for each row when (new.type = 'payment.canceled')
                        execute function stall()""");
            try {
                CompletableFuture<Reply> cancel = inBackground(() -> client.cancel(slow));
                Await.until(
                        "the cancel is stalled",
                        () -> sql.number("select count(*) from pg_stat_activity where wait_event = 'PgSleep'") > 0);
                CompletableFuture<List<String>> later = inBackground(() -> client.payMany(300));
                Await.until("all have committed", () -> !feed.catchUp().isEmpty() && cancel.isDone() && later.isDone());
            } finally {
                sql.run("drop function stall cascade");
            }
        }
        rig.awaitNoWork();

        assertThat(texts(feed.catchUp(), "id")).hasSize(2 * 301).doesNotHaveDuplicates();
        assertThat(texts(feed.catchUp(), "type")).contains("payment.canceled");
    }

    @Test
    @Slow
    void endpointsThatHangRedirectStreamOrAreNotAllowedHoldUpNothing(@TempDir Path folder) throws IOException {
        Path hosts = Files.writeString(folder.resolve("hosts"), "127.0.0.1 localhost hooks.payonce.test\n");
        worker.runAsProcess(Map.of("JAVA_TOOL_OPTIONS", "-Djdk.net.hosts.file=" + hosts))
                .start();
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        try (Receiver good = new Receiver();
                Receiver elsewhere = new Receiver();
                Receiver hanging = new Receiver().answering(_ -> over.join());
                Receiver redirecting = new Receiver().answering(exchange -> {
                    exchange.getResponseHeaders().set("Location", elsewhere.url());
                    return Receiver.status(307).answer(exchange);
                });
                Receiver streaming = new Receiver().answering(exchange -> {
                    exchange.sendResponseHeaders(500, 0);
                    while (!over.isDone()) {
                        exchange.getResponseBody().write(new byte[1024]);
                    }
                    return false;
                });
                ServerSocket inside = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            good.subscribe(client);
            String privateUrl = "https://hooks.payonce.test:" + inside.getLocalPort();
            Map<String, String> errors = Map.of(
                    hanging.subscribe(client), "no answer within 15000 ms",
                    redirecting.subscribe(client), "HTTP 307",
                    streaming.subscribe(client), "HTTP 500",
                    client.send("POST", "/v1/webhook-endpoints", Map.of("url", privateUrl))
                                    .ok()
                                    .text("id"),
                            "the host has a private address");

            // More events than the worker has slots for webhooks.
            List<String> ids = client.payMany(300);

            Await.until("the good endpoint has every event", () -> good.taken().size() >= 600);
            assertThat(client.list("/v1/payments?status=succeeded")).hasSameSizeAs(ids);
            assertThat(hanging.requests()).isBetween(1, 199);
            errors.forEach((id, error) -> {
                String path = "/v1/webhook-endpoints/" + id + "/deliveries";
                Await.until(
                        "a try has ended with " + error,
                        () -> text(client.get(path), "data/0/error").startsWith(error));
            });
            assertThat(elsewhere.requests()).isZero();
            inside.setSoTimeout(1);
            assertThatThrownBy(inside::accept).isInstanceOf(SocketTimeoutException.class);
        } finally {
            over.complete(false);
        }
    }

    @Test
    void stripesWebhooksInAnyOrderAndNumberChangeNoOutcome() {
        gateway.sendWebhooks(api, 3);
        Fault answer = gateway.fault("confirm", "hold", "after", "times", 1);
        String early = client.pay(Order.good());
        answer.awaitFired(1);
        String declined = client.payUntil(Order.of(Order.DECLINED_CARD), "failed");
        Await.until(
                "its intent is being canceled",
                () -> gateway.operations(declined).contains("cancel"));
        String charged = client.payUntil(Order.good(), "succeeded");
        String held = client.payUntil(Order.manual(), "authorized");

        for (String id : List.of(early, declined, charged, held)) {
            for (String status : List.of("succeeded", "canceled", "requires_payment_method")) {
                assertThat(send(
                                        event(text(client.read(id), "gateway_reference"), id, status),
                                        Instant.now(),
                                        Gateway.WEBHOOK_SECRET)
                                .status())
                        .isEqualTo(200);
            }
        }
        Reply foreign = send(event("pi_of_somebody_else", charged, "canceled"), Instant.now(), Gateway.WEBHOOK_SECRET);
        answer.remove();

        assertThat(foreign.status()).isEqualTo(200);
        client.awaitStatus(early, "succeeded");
        assertThat(Stream.of(declined, charged, held).map(client::status))
                .containsExactly("failed", "succeeded", "authorized");
        // An echo of our own call costs no further one.
        assertThat(gateway.operations(declined)).containsExactly("create", "confirm", "cancel");
        assertThat(List.of(early, charged))
                .allSatisfy(id -> assertThat(gateway.operations(id)).containsExactly("create", "confirm"));
        gateway.call("POST", "intents/" + text(client.read(held), "gateway_reference") + "/lapse", null);
        client.awaitStatus(held, "failed");
    }

    @Test
    void stripesWebhookThatIsWronglySignedOrStaleIsRefused() {
        String body = event("pi_1", "pay_1", "succeeded");

        List<Reply> replies = List.of(
                send(body, Instant.now(), "whsec_wrong"),
                send(body, Instant.now().minusSeconds(400), Gateway.WEBHOOK_SECRET),
                client.send("POST", "/v1/gateway-events/stripe", body),
                client.send(
                        "POST", "/v1/gateway-events/stripe", body, "Stripe-Signature", "t=99999999999999999999,v1=zz"));

        assertThat(replies)
                .extracting(reply -> reply.status() + " " + reply.text("code"))
                .containsOnly("400 invalid_signature");
    }

    private static String event(String intent, String paymentId, String status) {
        Map<String, Object> object = Map.of(
                "object",
                "payment_intent",
                "id",
                intent,
                "status",
                status,
                "metadata",
                Map.of("payonce_id", paymentId));
        return JsonMapper.shared()
                .writeValueAsString(Map.of("type", "payment_intent." + status, "data", Map.of("object", object)));
    }

    private Reply send(String body, Instant time, String secret) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256"));
            String signature =
                    HexFormat.of().formatHex(mac.doFinal((time.getEpochSecond() + "." + body).getBytes(UTF_8)));
            String header = "t=%d,v1=%s,v1=%s".formatted(time.getEpochSecond(), "0".repeat(64), signature);
            return client.send("POST", "/v1/gateway-events/stripe", body, "Stripe-Signature", header);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
