package dev.payonce.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Feed;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Order;
import dev.payonce.rig.Receiver;
import dev.payonce.rig.Slow;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Rotating an endpoint's secret, changing it, disabling and enabling it, and replaying its events. */
class EndpointChangesTest extends SystemTest {
    private static final String ENDPOINTS = "/v1/webhook-endpoints";
    private static final String WEBHOOKS = "select count(*) from outbox where kind = 'webhook'";
    private static final Map<String, String> FROM_THE_START = Map.of("from", "2000-01-01T00:00:00Z");

    /** Far less than the hour for which {@link #refuseForAnHour} has a delivery wait. */
    private static final Duration SOON = Duration.ofSeconds(30);

    private final Receiver receiver = new Receiver();
    private final Receiver moved = new Receiver();
    private String payment;
    private String endpoint;

    @BeforeEach
    void subscribe() {
        payment = client.pay(Order.nextWeek());
        client.cancel(payment).ok();
        endpoint = ENDPOINTS + "/" + receiver.subscribe(client);
    }

    @AfterEach
    void close() {
        receiver.close();
        moved.close();
    }

    @Test
    void everyEarlierSecretSignsUntilItsOverlapIsOver() {
        List<Integer> signatures = new CopyOnWriteArrayList<>();
        receiver.answering(exchange -> {
            String header = exchange.getRequestHeaders().getFirst("webhook-signature");
            signatures.add(header.split(" ", -1).length);
            return Receiver.status(200).answer(exchange);
        });

        Reply answerIsLost = rotate(null).ok();
        deliverOne(Receiver.SECRET);
        String secret = rotate(Map.of("overlap_seconds", 7 * 86_400)).ok().text("secret");
        deliverOne(Receiver.SECRET);
        deliverOne(secret);
        JsonNode during = client.get(endpoint);
        rig.execute(
                "update endpoint set old_secrets = regexp_replace(old_secrets::text, '\"\\d{4}-', '\"2000-', 'g')::json");
        deliverOne(secret);

        assertThat(signatures).containsExactly(2, 3, 3, 1);
        assertThat(during.toString()).doesNotContain("whsec_");
        assertThat(text(during, "old_secret_expires_at")).isEqualTo(answerIsLost.text("old_secret_expires_at"));
        assertThat(Duration.between(
                        Instant.parse(text(during, "created_at")),
                        Instant.parse(text(during, "old_secret_expires_at"))))
                .isBetween(Duration.ofHours(24), Duration.ofHours(25));
    }

    @Test
    void aRotationWithNoOverlapEndsEveryEarlierSecretAndWaitingDeliveriesFollowIt() {
        for (int i = 0; i < 10; i++) {
            rotate(null).ok();
        }
        assertThat(rotate(null).text("code")).isEqualTo("invalid_state");
        refuseForAnHour(1);
        String own = "whsec_" + Base64.getEncoder().encodeToString("another secret, of our own choice".getBytes(UTF_8));
        receiver.verifyingWith(own).answering(Receiver.status(200));

        Reply rotated = rotate(Map.of("overlap_seconds", 0, "secret", own)).ok();

        soon("the waiting delivery has come", () -> receiver.taken().size() == 1);
        assertThat(rotated.text("secret")).isEqualTo(own);
        assertThat(rotate(Map.of("secret", own))
                        .ok()
                        .json()
                        .path("old_secret_expires_at")
                        .isNull())
                .isTrue();
        assertThat(rig.column("select endpoint::text from endpoint").toString()).doesNotContain(Receiver.SECRET);
    }

    @Test
    void waitingDeliveriesGoToTheNewUrlAtOnceIfTheirTypeIsStillWanted() {
        refuseForAnHour(2);
        client.cancel(client.pay(Order.nextWeek())).ok();
        awaitWaiting(4);

        change(Map.of("url", moved.url(), "event_types", List.of("payment.updated")));

        soon("none is left", () -> rig.count(WEBHOOKS) == 0);
        assertThat(texts(moved.taken(), "type")).containsExactly("payment.updated", "payment.updated");
        assertThat(receiver.requests()).isEqualTo(4);
        assertThat(rig.console().page("/console/payments/" + payment)).contains("An earlier URL");
        assertThat(change(Map.of("enabled", true)).path("event_types")).hasSize(1);
        assertThat(change(Collections.singletonMap("event_types", null))
                        .path("event_types")
                        .isNull())
                .isTrue();
    }

    @Test
    void aLate410FromTheOldUrlDoesNotDisableTheNewOne() {
        CompletableFuture<Integer> answer = new CompletableFuture<>();
        receiver.answering(exchange -> Receiver.status(answer.join()).answer(exchange));
        addEvents(1);
        soon("the old URL has the request", () -> receiver.requests() == 1);

        change(Map.of("url", moved.url()));
        answer.complete(410);

        soon("it is delivered or deferred", () -> rig.count(WEBHOOKS) == 0);
        assertThat(text(client.get(endpoint), "enabled")).isEqualTo("true");
        assertThat(moved.taken()).hasSize(1);
    }

    @Test
    void aLateFailureAtTheOldUrlStartsOverAtTheNewOneEvenIfItWasTheLastTry() {
        refuseForAnHour(1);
        CompletableFuture<Integer> answer = new CompletableFuture<>();
        receiver.answering(exchange -> Receiver.status(answer.join()).answer(exchange));
        rig.execute("update outbox set failures = 11, due_at = now() where kind = 'webhook'");
        soon("the old URL has the request", () -> receiver.requests() == 2);

        change(Map.of("url", moved.url()));
        answer.complete(500);

        soon("it is delivered or given up", () -> rig.count(WEBHOOKS) == 0);
        assertThat(moved.taken()).hasSize(1);
    }

    @Test
    void whatADisabledEndpointMissesIsSentOnceWhenItIsEnabledAgain() {
        refuseForAnHour(1);
        receiver.answering(Receiver.status(410));
        addEvents(1);
        soon("it is disabled", () -> text(client.get(endpoint), "enabled").equals("false"));
        addEvents(2);
        soon("three are deferred, and one waits", () -> rig.count(WEBHOOKS) == 1);
        assertThat(attention()).contains(endpoint.substring(ENDPOINTS.length() + 1));
        assertThat(client.send("POST", endpoint + "/replay", FROM_THE_START).status())
                .isEqualTo(409);
        assertThat(receiver.requests()).isEqualTo(2);
        receiver.answering(Receiver.status(200));

        assertThat(change(Map.of("enabled", true)).path("disabled_at").isNull()).isTrue();

        soon("all four have come", () -> receiver.taken().size() >= 4 && rig.count(WEBHOOKS) == 0);
        assertThat(versionsTaken(receiver)).containsExactlyInAnyOrder(3, 4, 5, 6);
    }

    @Test
    void deferredDeliveriesNeedNoOperatorAndGoWithTheirEventsOrTheirEndpoint() {
        String deferred = "select count(*) from deferred_delivery";
        change(Map.of("enabled", false));
        addEvents(3);
        soon("they are deferred", () -> rig.count(deferred) == 3);
        assertThat(attention()).doesNotContain(endpoint.substring(ENDPOINTS.length() + 1));

        rig.execute("update deferred_delivery set occurred_at = now() - interval '91 days' where version = 3");
        rig.execute("update shedlock set lock_until = '2000-01-01' where name = 'retention'");
        soon("the old one is gone", () -> {
            passes.runScheduledJobs();
            return rig.count(deferred) == 2;
        });
        client.send("DELETE", endpoint, null).ok();

        soon("the others are gone", () -> rig.count(deferred) == 0);
        assertThat(receiver.requests()).isZero();
    }

    @Test
    void theMaskOfAPasswordKeepsItOnTheSameServerAndIsNeverStored() {
        List<String> sent = new CopyOnWriteArrayList<>();
        receiver.answering(exchange -> {
            sent.add(exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().getFirst("Authorization"));
            return Receiver.status(200).answer(exchange);
        });
        String shown = receiver.url().replace("//", "//***@");
        assertRefused("PATCH", endpoint, Map.of("url", shown), "/url");

        JsonNode changed = change(Map.of("url", receiver.url().replace("//", "//shop:hunter2@")));
        change(Map.of("url", text(changed, "url") + "/v2"));
        deliverOne(Receiver.SECRET);

        assertThat(text(changed, "url")).isEqualTo(shown);
        assertThat(sent)
                .containsExactly(
                        "/hooks/v2 Basic " + Base64.getEncoder().encodeToString("shop:hunter2".getBytes(UTF_8)));
        assertRefused("PATCH", endpoint, Map.of("url", moved.url().replace("//", "//***@")), "/url");
        assertRefused("POST", ENDPOINTS, Map.of("url", shown), "/url");
    }

    @Test
    void badChangesAndThoseOfAnotherAccountChangeNothing() {
        JsonNode before = client.get(endpoint);
        Client other = newClient();

        // Only this machine's own hosts may be reached without TLS.
        assertRefused("PATCH", endpoint, Map.of("url", "http://shop.invalid/hooks", "enabled", false), "/url");
        assertRefused("PATCH", endpoint, Map.of("enabled", "false"), "/enabled");
        assertRefused("PATCH", endpoint, Map.of("event_types", List.of("payment")), "/event_types/0");
        assertRefused("POST", endpoint + "/rotate-secret", Map.of("overlap_seconds", -1), "/overlap_seconds");
        assertRefused("POST", endpoint + "/replay", Map.of(), "/from");
        assertRefused("POST", endpoint + "/replay", Map.of("from", "2027-01-01T00:00:00"), "/from");
        assertRefused("POST", endpoint + "/replay", Map.of("from", "2999-01-01T00:00:00Z"), "/from");

        assertThat(List.of(
                        other.send("PATCH", endpoint, Map.of("enabled", false)),
                        other.send("POST", endpoint + "/rotate-secret", null),
                        other.send("POST", endpoint + "/replay", FROM_THE_START)))
                .extracting(Reply::status)
                .containsOnly(404);
        assertThat(client.get(endpoint)).isEqualTo(before);
    }

    @Test
    void aReplaySendsTheWantedEventsSinceItsTimeAndDoublesNoneThatWaits() {
        newClient().payUntil(Order.good(), "succeeded");
        addEvents(20);
        soon("they have come", () -> receiver.taken().size() == 20);
        // Version 22 is then an hour old, and each one before it an hour older.
        rig.execute(
                "update event set occurred_at = now() - (23 - version) * interval '1 hour' where subject = ?",
                paymentSeq());
        client.cancel(client.pay(Order.nextWeek())).ok();
        soon("those of other types have come", () -> receiver.taken().size() == 22);
        change(Map.of("url", moved.url(), "event_types", List.of("payment.updated")));
        refuseForAnHour(moved, 1);
        moved.answering(Receiver.status(200));
        String from = text(client.timeline(payment).get(19), "timestamp");

        Reply reply = client.send("POST", endpoint + "/replay", Map.of("from", from));

        soon("the replay is over", () -> isReplayed() && rig.count(WEBHOOKS) == 0);
        assertThat(reply.status()).isEqualTo(202);
        assertThat(versionsTaken(moved)).containsExactlyInAnyOrder(20, 21, 22, 23);
    }

    @Slow
    @Test
    void aLargeReplayWaitsInTheFeedSurvivesARestartAndLetsLiveEventsPass() {
        change(Map.of("event_types", List.of("payment.failed")));
        addEvents(600);
        change(Map.of("event_types", List.of()));
        relay.stop();

        client.send("POST", endpoint + "/replay", FROM_THE_START).ok();
        passes.runScheduledJobs();
        // As if the first answer had been lost.
        client.send("POST", endpoint + "/replay", FROM_THE_START).ok();
        worker.stop();
        assertThat(rig.count(WEBHOOKS)).isEqualTo(500);
        addEvents(1);
        rig.heal();

        Await.until("the replay is over", () -> isReplayed() && rig.count(WEBHOOKS) == 0);
        assertThat(versionsTaken(receiver).indexOf(603)).isBetween(0, 400);
        assertThat(texts(receiver.taken(), "id")).hasSameElementsAs(texts(new Feed(client).catchUp(), "id"));
        // Only the repeat can send any twice: those that were delivered before it came to them.
        assertThat(versionsTaken(receiver).stream().filter(version -> version > 500))
                .doesNotHaveDuplicates();
    }

    private JsonNode change(Map<String, ?> body) {
        return client.send("PATCH", endpoint, body).ok().json();
    }

    private Reply rotate(Map<String, ?> body) {
        return client.send("POST", endpoint + "/rotate-secret", body);
    }

    private boolean isReplayed() {
        return client.get(endpoint).path("replaying_from").isNull();
    }

    private String attention() {
        return rig.admin("GET", "/admin/v1/attention", null).ok().body();
    }

    /** Gives the canceled payment, whose version starts at 2, that many new versions. */
    private void addEvents(int count) {
        rig.execute("""
                with raised as (update payment set version = version + ? where seq = ? returning *)
                insert into event (subject, place, occurred_at, version, account_seq, type, status, amount_refunded,
                                   amount_refundable, disputed, has_reference, bulk)
                select seq, transaction_number(), now(), version - back, account_seq, 'payment.updated', status, 0, 0,
                       false, false, false
                from raised, generate_series(0, ? - 1) back""", count, paymentSeq(), count);
    }

    private long paymentSeq() {
        return rig.count("select seq from payment where id = ?::uuid", payment.substring("pay_".length()));
    }

    private void deliverOne(String secret) {
        int before = receiver.verifyingWith(secret).taken().size();
        addEvents(1);
        soon("it is verified", () -> receiver.taken().size() > before && rig.count(WEBHOOKS) == 0);
    }

    private void refuseForAnHour(int events) {
        refuseForAnHour(receiver, events);
    }

    private void refuseForAnHour(Receiver busy, int events) {
        soon(
                "earlier changes are followed",
                () -> rig.count("select count(*) from endpoint where retried_revision < revision") == 0);
        busy.answering(exchange -> {
            exchange.getResponseHeaders().add("Retry-After", "3600");
            return Receiver.status(503).answer(exchange);
        });
        addEvents(events);
        awaitWaiting(events);
    }

    private void awaitWaiting(int count) {
        soon("they wait", () -> rig.count(WEBHOOKS + " and state = 'waiting' and failures > 0") == count);
    }

    private void assertRefused(String method, String path, Map<String, ?> body, String pointer) {
        Reply reply = client.send(method, path, body);
        assertThat(reply.status() + " " + text(reply.json(), "errors/0/pointer"))
                .isEqualTo("422 " + pointer);
    }

    private static List<Integer> versionsTaken(Receiver from) {
        return from.taken().stream()
                .map(event -> event.at("/data/version").asInt())
                .toList();
    }

    private static void soon(String what, BooleanSupplier condition) {
        Await.until(what, SOON, condition);
    }
}
