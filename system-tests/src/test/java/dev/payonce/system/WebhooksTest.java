package dev.payonce.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Feed;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import dev.payonce.rig.Receiver;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The feed and webhooks, as a client meets them. */
class WebhooksTest extends SystemTest {
    private static final String ENDPOINTS = "/v1/webhook-endpoints";

    private final Receiver receiver = new Receiver();

    @AfterEach
    void close() {
        receiver.close();
    }

    @Test
    void anEndpointGetsItsAccountsEventsAsTheFeedShowsThem() {
        receiver.subscribe(client);
        newClient().payUntil(Order.good(), "succeeded");
        String id = client.payUntil(Order.good().with("description", "Grüße \"😀\""), "succeeded");
        client.awaitRefund(client.refund(id, 500), "succeeded");
        rig.awaitNoWork();

        List<JsonNode> feed = new Feed(client).catchUp();

        assertThat(texts(feed, "type"))
                .containsExactlyInAnyOrder(
                        "payment.created",
                        "payment.succeeded",
                        "refund.created",
                        "refund.succeeded",
                        "payment.updated");
        assertThat(receiver.taken()).containsExactlyInAnyOrderElementsOf(feed);
        assertThat(feed).containsAll(client.timeline(id));
    }

    @Test
    void onlyTheTypesAskedForAreSentAndAnEventCanBeSentAgain() {
        Reply made = client.send(
                        "POST",
                        ENDPOINTS,
                        Map.of(
                                "url",
                                receiver.url(),
                                "secret",
                                Receiver.SECRET,
                                "event_types",
                                List.of(" Payment.Failed")))
                .ok();
        client.payUntil(Order.good(), "succeeded");
        client.payUntil(Order.of(Order.DECLINED_CARD), "failed");
        rig.awaitNoWork();
        String resend = "/v1/events/" + text(receiver.taken().getFirst(), "id") + "/resend";

        assertThat(newClient().send("POST", resend, null).status()).isEqualTo(404);
        assertThat(client.send("POST", resend, null).text("endpoints")).isEqualTo("1");
        rig.awaitNoWork();
        client.send("DELETE", ENDPOINTS + "/" + made.text("id"), null).ok();

        assertThat(texts(receiver.taken(), "type")).containsExactly("payment.failed", "payment.failed");
        assertThat(client.send("POST", resend, null).text("endpoints")).isEqualTo("0");
        assertThat(client.list(ENDPOINTS)).isEmpty();
    }

    @Test
    void aFailingEndpointIsTriedForThreeDaysAndEachTryIsRecorded() {
        String id = client.pay(Order.nextWeek());
        String endpoint = receiver.answering(Receiver.status(503)).subscribe(client);
        client.cancel(id).ok();

        skipWaitsUntilNoWork();

        List<JsonNode> tries =
                client.list(ENDPOINTS + "/" + endpoint + "/deliveries").reversed();
        List<Duration> waits = waits(tries);
        assertThat(texts(tries, "status_code")).hasSize(receiver.requests()).containsOnly("503");
        assertThat(waits).isSorted().startsWith(Duration.ofSeconds(5));
        assertThat(waits.stream().reduce(Duration.ZERO, Duration::plus))
                .isBetween(Duration.ofDays(3), Duration.ofDays(4));
    }

    @Test
    void aSuccessCountsHoweverLargeItsHeadersAre() {
        receiver.answering(exchange -> {
            exchange.getResponseHeaders().add("Padding", "x".repeat(receiver.requests() == 1 ? 9000 : 40_000));
            return Receiver.status(200).answer(exchange);
        });
        String deliveries = ENDPOINTS + "/" + receiver.subscribe(client) + "/deliveries";

        String id = client.pay(Order.nextWeek());
        Await.until("the first is recorded", () -> !client.list(deliveries).isEmpty());
        client.cancel(id).ok();
        Await.until("the second is recorded", () -> client.list(deliveries).size() > 1);

        assertThat(texts(client.list(deliveries), "succeeded")).containsExactly("true", "true");
    }

    @Test
    void retryAfterLengthensTheWaitUpToAnHour() {
        List<String> asked = List.of("120", "86400", "1");
        String id = client.pay(Order.nextWeek());
        receiver.answering(exchange -> {
            int tries = receiver.requests();
            exchange.getResponseHeaders().add("Retry-After", asked.get(Math.min(tries, asked.size()) - 1));
            return Receiver.status(tries <= asked.size() ? 429 : 200).answer(exchange);
        });
        String endpoint = receiver.subscribe(client);
        client.cancel(id).ok();

        skipWaitsUntilNoWork();

        assertThat(waits(client.list(ENDPOINTS + "/" + endpoint + "/deliveries").reversed()))
                .containsExactly(Duration.ofMinutes(2), Duration.ofHours(1), Duration.ofMinutes(2));
    }

    @Test
    void aPasswordInTheUrlIsSentAsBasicAuthenticationAndNeverShown() throws IOException {
        Set<String> sent = ConcurrentHashMap.newKeySet();
        receiver.answering(exchange -> {
            sent.add(exchange.getRequestHeaders().getFirst("Authorization"));
            return Receiver.status(500).answer(exchange);
        });
        String id = client.pay(Order.nextWeek());
        String url = receiver.url().replace("//", "//shop:hunter2%40x@");
        Reply made = client.send(
                        "POST", ENDPOINTS, Map.of("url", url, "secret", Receiver.SECRET, "event_types", List.of()))
                .ok();
        String path = ENDPOINTS + "/" + made.text("id");
        client.cancel(id).ok();

        skipWaitsUntilNoWork();

        assertThat(sent)
                .containsExactly("Basic " + Base64.getEncoder().encodeToString("shop:hunter2@x".getBytes(UTF_8)));
        assertThat(client.get(path + "/deliveries").toString())
                .contains("HTTP 500")
                .doesNotContain("hunter2");
        assertThat(List.of(
                        made.body(),
                        client.get(ENDPOINTS).toString(),
                        rig.admin("GET", "/admin/v1/attention", null).body(),
                        rig.console().page("/console/payments/" + id),
                        client.send("DELETE", path, null).body(),
                        rig.column("select url from endpoint").toString()))
                .allSatisfy(shown -> assertThat(shown)
                        .contains(receiver.url().replace("//", "//***@"))
                        .doesNotContain("hunter2"));
        assertThat(String.join("\n", logged())).doesNotContain("hunter2");
    }

    @Test
    void anAnswerOf410DisablesTheEndpoint() {
        receiver.answering(Receiver.status(410)).subscribe(client);
        String id = client.pay(Order.nextWeek());
        Await.until(
                "it is disabled",
                () -> !text(client.get(ENDPOINTS), "data/0/disabled_at").isEmpty());

        client.cancel(id).ok();

        rig.awaitNoWork();
        assertThat(receiver.requests()).isOne();
    }

    @Test
    void aSecretIsShownOnceAndBadEndpointsAreRefused() {
        Reply made = client.send("POST", ENDPOINTS, Map.of("url", receiver.url()));
        Reply bad = client.send(
                "POST",
                ENDPOINTS,
                Map.of("url", "ftp://localhost", "secret", "short", "event_types", List.of("payment.created", 5)));

        assertThat(made.text("secret")).matches("whsec_[\\w+/]{43}=");
        assertThat(client.get(ENDPOINTS).toString()).contains(made.text("id")).doesNotContain("whsec_");
        assertThat(bad.json().path("errors").findValuesAsString("pointer"))
                .containsExactly("/url", "/event_types/1", "/secret");
        assertThat(newClient()
                        .send("DELETE", ENDPOINTS + "/" + made.text("id"), null)
                        .status())
                .isEqualTo(404);
        assertThat(Parallel.run(20, 20, _ -> client.insist("POST", ENDPOINTS, Map.of("url", receiver.url()))))
                .filteredOn(Reply::isSuccess)
                .hasSize(15);
    }

    @Test
    void retentionDeletesOldEventsAndExpiresOnlyCursorsThatMissedSome() {
        Feed behind = new Feed(client);
        Feed current = new Feed(client);
        String old = client.pay(Order.nextWeek());
        Await.until("the first event is read", () -> behind.catchUp().size() == 1);
        client.cancel(old).ok();
        Await.until("both events are read", () -> current.catchUp().size() == 2);
        rig.execute(
                "update event set occurred_at = now() - interval '91 days' where account_seq = (select max(seq) from account)");
        String recent = client.payUntil(Order.good(), "succeeded");

        rig.execute("update shedlock set lock_until = '2000-01-01' where name = 'retention'");
        passes.runScheduledJobs();
        Await.until("they are deleted", () -> client.timeline(old).isEmpty());

        assertThat(client.send("GET", behind.path(), null).status()).isEqualTo(410);
        assertThat(current.catchUp()).hasSize(4);
        assertThat(texts(new Feed(client).catchUp(), "data/id")).containsExactly(recent, recent);
        assertThat(client.status(old)).isEqualTo("canceled");
        // The audit wants a timeline of every payment.
        rig.execute("""
                insert into event (subject, place, occurred_at, version, account_seq, type, status, amount_refunded, amount_refundable,
                                   disputed, has_reference, bulk)
                select seq, 0, now(), version, account_seq, 'payment.canceled', status, 0, 0, false, false, false from payment
                where account_seq = (select max(seq) from account) and status = 'canceled'""");
    }

    @Test
    void anAccountWhoseEndpointsAllHangHoldsUpNoOtherAccount() {
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        try (Receiver hanging = new Receiver().answering(_ -> over.join())) {
            Client other = newClient();
            IntStream.range(0, 16).forEach(_ -> hanging.subscribe(other));
            other.payMany(40);
            Await.until("they hang", () -> hanging.requests() > 200);
            receiver.subscribe(client);

            client.payMany(20);

            Await.until("every event has come", () -> receiver.taken().size() == 40);
            // Had they filled the worker's 500 slots, these events would have come only after their timeouts.
            assertThat(hanging.requests()).isLessThan(450);
        } finally {
            over.complete(false);
        }
    }

    private void skipWaitsUntilNoWork() {
        Await.until("no try is left", () -> {
            rig.endWaits();
            return rig.outboxSize() == 0;
        });
    }

    /** The wait after each try but the last. */
    private static List<Duration> waits(List<JsonNode> tries) {
        return tries.subList(0, tries.size() - 1).stream()
                .map(each -> Duration.between(
                        Instant.parse(text(each, "tried_at")), Instant.parse(text(each, "next_try_at"))))
                .toList();
    }
}
