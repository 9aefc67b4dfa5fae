package dev.payonce.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Feed;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import dev.payonce.rig.Receiver;
import dev.payonce.rig.Slow;
import dev.payonce.rig.Sql;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Erasure removes personal text everywhere, and at no moment changes what happens to money. */
class ErasureTest extends SystemTest {
    private static final String ERASED_MESSAGE = "The message was erased.";

    /** Where personal text can enter. Each place gets a marker of its own. */
    private static final List<String> PLACES = List.of(
            "description",
            "firstKey",
            "firstValue",
            "secondValue",
            "longValue",
            "descriptor",
            "email",
            "gatewayKey",
            "gatewayValue",
            "reason",
            "quoted");

    /** Short enough for a statement descriptor. */
    private final String person = "Q" + UUID.randomUUID().toString().substring(0, 6);

    @Test
    void noTableEventWebhookOrExportKeepsTheTextOfAnErasedCustomer() {
        String neighbour = "N" + person.substring(1);
        try (Receiver receiver = new Receiver().answering(exchange -> {
            byte[] echo = (person + "description").getBytes(UTF_8);
            exchange.sendResponseHeaders(200, echo.length);
            exchange.getResponseBody().write(echo);
            return true;
        })) {
            String endpoint = "/v1/webhook-endpoints/" + receiver.subscribe(client);
            Instant start = Instant.now().minusSeconds(1);
            Order order = personal(Order.good(), person).with("customer", "cus/1 ü");
            String id = plant(order, person);
            plant(personal(Order.good(), neighbour), neighbour);
            rig.console().page("/console/payments.csv?q=" + person + "email");
            rig.awaitNoWork();
            List<JsonNode> events = new Feed(client).catchUp();
            assertThat(List.of(dump(), events.toString(), receiver.taken().toString()))
                    .allSatisfy(text -> assertThat(text).contains(markers(person)));
            assertThat(export()).contains(person + "description");
            assertThat(newClient()
                            .send("POST", "/v1/customers/cus%2F1%20%C3%BC/erase", null)
                            .status())
                    .isEqualTo(404);
            int sentBefore = receiver.taken().size();

            Reply reply = client.send("POST", "/v1/customers/cus%2F1%20%C3%BC/erase", null);

            // None of these may bring any text back, or move money.
            assertThat(client.post(order).header("Idempotent-Replayed")).isEqualTo("true");
            assertThat(refund(id, person).header("Idempotent-Replayed")).isEqualTo("true");
            assertThat(patch(id, person + "firstValue").status()).isEqualTo(409);
            client.refund(id, "later", Map.of("amount", 100, "reason", person + "reason"))
                    .ok();
            rig.admin("POST", "/admin/v1/payments/" + id + "/sync", null).ok();
            assertThat(rig.reconcile(start, true).path("findings").toString()).doesNotContain(id);
            client.send("POST", "/v1/events/" + text(events.getFirst(), "id") + "/resend", null)
                    .ok();
            client.send("POST", endpoint + "/replay", Map.of("from", start.toString()))
                    .ok();
            Await.until("it is replayed", () -> receiver.taken().size() > sentBefore + events.size());
            rig.awaitNoWork();

            String sentSince =
                    receiver.taken().stream().skip(sentBefore).toList().toString();
            assertThat(reply.status()).isEqualTo(200);
            for (String text : List.of(dump(), new Feed(client).catchUp().toString(), sentSince)) {
                assertThat(linesWith(person, text)).isEmpty();
                assertThat(text).contains(markers(neighbour));
            }
            assertThat(export() + rig.console().page("/console/payments/" + id))
                    .contains(neighbour + "description")
                    .doesNotContain(person);
            assertThat(String.join("\n", logged())).doesNotContain(person);
            assertThat(gateway.operations(id)).containsOnlyOnce("create", "confirm");
        }
    }

    @Test
    void amountsIdsAndIdempotencyStayAndARepeatChangesNothing() {
        Order order =
                personal(Order.good(), person).with("reference", "order-1").with("unique_key", "invoice-1");
        String id = client.payUntil(order, "succeeded");
        JsonNode before = client.read(id);
        assertThat(newClient()
                        .send("POST", "/v1/payments/" + id + "/erase", null)
                        .status())
                .isEqualTo(404);

        JsonNode erased = erase(id);

        assertThat(erased.propertyNames().stream()
                        .filter(name -> !erased.path(name).equals(before.path(name))))
                .containsExactlyInAnyOrder(
                        "description", "metadata", "gateway_options", "version", "updated_at", "erased_at");
        assertThat(erase(id)).isEqualTo(erased);
        assertThat(client.post(order).json()).isEqualTo(erased);
        assertThat(client.timeline(id).getLast().path("data")).isEqualTo(erased);
        assertThat(client.eventTypes(id)).containsExactly("payment.created", "payment.succeeded", "payment.updated");
        assertThat(client.post(order.with("description", "other")).text("code")).isEqualTo("idempotency_key_reused");
        assertThat(client.post(Order.good().with("unique_key", "invoice-1")).text("code"))
                .isEqualTo("unique_key_taken");
    }

    @Test
    void erasureWhileTheAnswerToTheCreateIsLostChargesOnceUnderANewKey() {
        Order order = personal(Order.good(), person);
        Fault lost = gateway.fault("create", "customer", order.customer(), "answer", "reset");
        String id = client.pay(order);
        lost.awaitFired(1);

        erase(id);
        lost.remove();

        client.awaitStatus(id, "succeeded");
        assertThat(texts(gateway.requests(id), "status")).doesNotContain("400");
        assertThat(texts(intentsOf(id), "status")).containsExactly("requires_confirmation", "succeeded");
    }

    @Test
    void anIntentThatIsBeingCreatedWithTheErasedOptionsIsNeverConfirmed() {
        Order order = personal(Order.good(), person);
        Fault held = gateway.fault("create", "customer", order.customer(), "hold", "after", "times", 1);
        String id = client.pay(order);
        held.awaitFired(1);

        erase(id);
        held.remove();

        client.awaitStatus(id, "succeeded");
        String intent = text(client.read(id), "gateway_reference");
        assertThat(gateway.outsider("/v1/payment_intents/" + intent, null).ok().body())
                .doesNotContain(person);
    }

    @ParameterizedTest
    @CsvSource({Order.GOOD_CARD + ", succeeded, ''", Order.DECLINED_CARD + ", failed, " + ERASED_MESSAGE})
    void erasureWhileTheConfirmIsInFlightLeavesItsOutcome(String card, String status, String message) {
        Order order = personal(Order.of(card), person);
        Fault held = gateway.fault("confirm", "customer", order.customer(), "hold", "after");
        String id = client.pay(order);
        held.awaitFired(1);

        assertThat(text(erase(id), "status")).isEqualTo("processing");
        held.remove();

        client.awaitStatus(id, status);
        assertThat(text(client.read(id), "failure/message")).isEqualTo(message);
        assertThat(gateway.operations(id)).containsOnlyOnce("create", "confirm").doesNotContain("retrieve");
    }

    @Test
    void anErasedPaymentKeepsItsScheduleAndAnErasedAuthorizationCanBeCaptured() {
        String scheduled = client.pay(personal(Order.nextWeek(), person));
        String authorized = client.payUntil(personal(Order.manual(), person), "authorized");

        assertThat(texts(List.of(erase(scheduled), erase(authorized)), "status"))
                .containsExactly("pending", "authorized");

        assertThat(linesWith(person, dump())).isEmpty();
        assertThat(rig.count("select count(*) from outbox where due_at > now() + interval '6 days'"))
                .isOne();
        client.ask("capture", authorized, null).ok();
        rig.execute("update payment set scheduled_at = now() where status = 'pending'");
        rig.endWaits();
        awaitAllSucceeded(2);
    }

    @ParameterizedTest
    @CsvSource({"' Requested_By_Customer', ' Requested_By_Customer'", "Moved to another town, ''"})
    void erasureWhileTheAnswerToARefundIsLostRefundsOnce(String reason, String keptMeanwhile) {
        String id = client.payUntil(Order.good(), "succeeded");
        Fault held = gateway.fault("refund", "payonce_id", id, "hold", "after", "answer", "reset", "times", 1);
        String refund = client.refund(id, "key", Map.of("amount", 500, "reason", reason))
                .ok()
                .text("id");
        held.awaitFired(1);

        erase(id);

        assertThat(text(client.get("/v1/refunds/" + refund), "reason")).isEqualTo(keptMeanwhile);
        held.remove();
        assertThat(client.awaitRefund(refund, "succeeded").path("reason").isNull())
                .isTrue();
        assertThat(intentsOf(id).getFirst().path("refunds")).hasSize(1);
    }

    @Test
    void theGatewayIsStillToldItsOwnReasonForARefundOfAnErasedPayment() {
        String id = client.payUntil(Order.good(), "succeeded");
        Fault unsent = gateway.fault("refund", "payonce_id", id, "effect", "skip", "answer", "reset");
        Map<String, Object> body = Map.of("amount", 500, "reason", "duplicate");
        String before = client.refund(id, "before", body).ok().text("id");
        unsent.awaitFired(1);

        erase(id);
        unsent.remove();
        String after = client.refund(id, "after", body).ok().text("id");

        for (String refund : List.of(before, after)) {
            JsonNode made = client.awaitRefund(refund, "succeeded");
            assertThat(made.path("reason").isNull()).isTrue();
            assertThat(gateway.outsider("/v1/refunds/" + text(made, "gateway_reference"), null)
                            .text("reason"))
                    .isEqualTo("duplicate");
        }
    }

    @Test
    void patchesAndRefundsThatRaceAnErasureLeaveNoText() {
        String id = client.payUntil(Order.good(), "succeeded");

        List<Integer> statuses = Parallel.run(
                41,
                4,
                i -> (i == 20
                                ? client.insist("POST", "/v1/payments/" + id + "/erase", null)
                                : i % 4 == 1
                                        ? client.refund(id, "key-" + i, Map.of("amount", 100, "reason", person))
                                        : patch(id, person + i))
                        .status());

        assertThat(statuses).contains(200, 409).isSubsetOf(200, 202, 409);
        assertThat(linesWith(person, dump())).isEmpty();
    }

    @Slow
    @Test
    void aCustomerWithVeryManyPaymentsVersionsAndRefundsIsFinishedByTheWorkers() {
        Client large = rig.newClient();
        String erase = "/v1/customers/cus_large/erase";
        rig.execute("""
                with made as (
                    insert into payment (created_at, id, fingerprint, account_seq, api_key_seq, amount, currency, bulk,
                        manual, idempotency_key, payment_method, customer, description, status, failure, version)
                    select now() - n / 3 * interval '1 second', gen_random_uuid(), gen_random_uuid(),
                        (select max(seq) from account), 1, 100, 'USD', true, false, n, 'pm_card_visa', 'cus_large', ?::text,
                        (array['failed', 'canceled'])[1 + n % 2]::payment_status,
                        '{"code": "x", "message": "\\u0000"}', 1000
                    from generate_series(1, 2600) n returning *),
                one as (select * from made limit 1),
                old as (
                    insert into event (subject, place, occurred_at, version, account_seq, type, status, has_reference,
                        bulk, old_metadata)
                    select seq, 0, now(), n, account_seq, 'payment.updated', status, false, true, json_build_object('a', description)
                    from one, generate_series(1, 600) n)
                insert into refund (payment_seq, id, payment_id, account_seq, amount, status, currency, reason, failure, idempotency_key)
                select seq, gen_random_uuid(), id, account_seq, 1, 'failed', currency, description,
                    json_build_object('code', 'x', 'message', description), n
                from one, generate_series(1, 600) n""", person);
        worker.stop();

        assertThat(large.send("POST", erase, null).status()).isEqualTo(202);

        assertThat(rig.count("select count(*) from payment where description = ?", person))
                .isBetween(500L, 600L);
        String later = large.pay(Order.nextWeek().with("customer", "cus_large").with("description", "later"));
        large.cancel(later).ok();
        rig.heal();
        Await.until(
                "the workers have finished",
                () -> rig.count("select count(*) from customer_erasure where finished_at is null") == 0);
        assertThat(linesWith(person, dump())).isEmpty();
        assertThat(text(large.read(later), "description")).isEqualTo("later");

        Await.until(
                "a repeat has finished", () -> large.send("POST", erase, null).status() == 200);
        assertThat(text(large.read(later), "description")).isEmpty();
        assertThat(large.send("POST", erase, null).status()).isEqualTo(200);
    }

    private static Order personal(Order order, String marker) {
        return order.with("description", marker + "description")
                .with("metadata", Map.of(marker + "firstKey", marker + "firstValue"))
                .with(
                        "gateway_options",
                        Map.of(
                                "statement_descriptor_suffix", marker + "descriptor",
                                "receipt_email", marker + "email@example.com",
                                "metadata", Map.of(marker + "gatewayKey", marker + "gatewayValue")));
    }

    /** Returns the id of the order's payment, which succeeds. A second payment of its customer fails. */
    private String plant(Order order, String marker) {
        String id = client.payUntil(order, "succeeded");
        patch(id, marker + "secondValue").ok();
        // PostgreSQL stores a value this long compressed.
        patch(id, (marker + "longValue").repeat(2000)).ok();
        client.awaitRefund(refund(id, marker).text("id"), "succeeded");

        String refused = client.pay(Order.nextWeek()
                .with("customer", order.body().get("customer"))
                .with("gateway_options", Map.of("receipt_email", marker + "quoted@example.com")));
        // The first release accepted such an address, which the gateway then quotes in its refusal.
        rig.execute("""
                update payment set scheduled_at = now(), gateway_options = replace(gateway_options::text, '.com', '')::json
                where status = 'pending'""");
        rig.endWaits();
        client.awaitStatus(refused, "failed");
        assertThat(text(client.read(refused), "failure/message")).contains(marker + "quoted");
        return id;
    }

    private JsonNode erase(String id) {
        return client.ask("erase", id, null).ok().json();
    }

    private Reply patch(String id, String value) {
        return client.send("PATCH", "/v1/payments/" + id, Map.of("metadata", Map.of("note", value)));
    }

    private Reply refund(String id, String marker) {
        return client.refund(id, id, Map.of("amount", 500, "reason", marker + "reason"))
                .ok();
    }

    private String export() {
        return rig.console().page("/console/payments.csv");
    }

    private List<JsonNode> intentsOf(String id) {
        return gateway.ledger().stream()
                .filter(intent -> text(intent, "payonce_id").equals(id))
                .toList();
    }

    /** Every row of every table, logged or not, after its table's name. Long values are unpacked, and bytes are in hex. */
    private String dump() {
        try (Sql owner = rig.sql()) {
            return owner
                    .run(
                            "select oid::regclass from pg_class where relkind in ('r', 'm') and relnamespace = 'public'::regnamespace")
                    .stream()
                    .flatMap(table ->
                            owner.run("select ?::text || whole::text from " + table + " whole", table).stream())
                    .collect(joining("\n"));
        }
    }

    private static Stream<String> linesWith(String marker, String text) {
        String inHex = HexFormat.of().formatHex(marker.getBytes(UTF_8));
        return text.lines().filter(line -> line.contains(marker) || line.contains(inHex));
    }

    private static List<String> markers(String prefix) {
        return PLACES.stream().map(place -> prefix + place).toList();
    }
}
