package dev.payonce.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.core.requests.Fields;
import dev.payonce.core.requests.PaymentParser;
import dev.payonce.dev.parts.Programs;
import dev.payonce.openapi.RawHttp;
import dev.payonce.rig.Http;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import dev.payonce.stripe.StripeUnits;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.DeflaterInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Bad input gets the right status, names its cause, and leaves nothing behind. */
class BadRequestTest extends SystemTest {
    private static final String CARD_NUMBER = "4242 4242 4242 4242";
    private static final Pattern PATH_VARIABLE = Pattern.compile("([\\w-]+)/\\{\\w+}");

    /** The members to set on a good request, and the pointer that the answer must name. */
    private static final String BAD_FIELDS = """
            "amount": null                                | /amount
            "amount": ""                                  | /amount
            "amount": 0                                   | /amount
            "amount": -5                                  | /amount
            "amount": 100000000                           | /amount
            "amount": 4294969295                          | /amount
            "amount": 18446744073709553615                | /amount
            "currency": "IDR", "amount": 1000000000000    | /amount
            "amount": 19.99                               | /amount
            "amount": 20.0                                | /amount
            "amount": 2e3                                 | /amount
            "amount": "1999"                              | /amount
            "currency": "KWD"                             | /amount
            "currency": "MGA"                             | /amount
            "currency": "ISK", "amount": 1000000          | /amount
            "currency": "dollars"                         | /currency
            "currency": "XAU"                             | /currency
            "currency": 840                               | /currency
            "payment_method": ""                          | /payment_method
            "payment_method": 4242424242424242            | /payment_method
            "payment_method": "4242 4242 4242 4242"       | /payment_method
            "payment_method": "pm_4242-4242-4242-4242"    | /payment_method
            "customer": " "                               | /customer
            "description": "a\\u0000b"                    | /description
            "description": "a\\ud83db"                    | /description
            "description": "@1001"                        | /description
            "reference": "@256"                           | /reference
            "batch": ["a"]                                | /batch
            "metadata": {"a/b": 1}                        | /metadata/a~1b
            "metadata": {"a": "\\udc00"}                  | /metadata/a
            "metadata": {"\\ud83d": "a"}                  | /metadata
            "metadata": "text"                            | /metadata
            "priority": "urgent"                          | /priority
            "capture": "later"                            | /capture
            "unique_key": " "                             | /unique_key
            "gateway_options": {"confirm": true}          | /gateway_options/confirm
            "gateway_options": {"metadata": {"payonce_id": "x"}} | /gateway_options/metadata/payonce_id
            "gateway_options": {"metadata": {"a][b": "x"}} | /gateway_options/metadata/a][b
            "gateway_options": {"statement_descriptor_suffix": "#10001"} | /gateway_options/statement_descriptor_suffix
            "gateway_options": {"receipt_email": "a@example"} | /gateway_options/receipt_email
            "scheduled_at": "2030-01-01T00:00:00"         | /scheduled_at
            "expires_at": 1893456000                      | /expires_at
            "expires_in": -1                              | /expires_in
            "expires_in": 1, "expires_at": "2030-01-01T00:00Z" | /expires_in
            "amont": 5                                    | /amont
            """;

    @Test
    void eachBadFieldIsNamedAndDisturbsNoNeighbour() throws IOException {
        List<String> cases = BAD_FIELDS.lines().toList();

        List<Reply> replies = Parallel.run(
                2 * cases.size(), 100, i -> i % 2 == 0 ? post(with(cases.get(i / 2))) : client.post(Order.good()));

        for (int i = 0; i < cases.size(); i++) {
            String pointer = cases.get(i).substring(cases.get(i).indexOf('|') + 2);
            Reply reply = replies.get(2 * i);
            assertThat(reply.status() + " "
                            + reply.json().at("/errors/0/pointer").asString())
                    .as(cases.get(i))
                    .isEqualTo("422 " + pointer);
            assertThat(reply.body()).doesNotContain("4242");
        }
        awaitAllSucceeded(cases.size());
        assertThat(String.join("\n", logged()))
                .doesNotContain(CARD_NUMBER, "4242-4242", client.apiKey(), "_secret_", Programs.GATEWAY_KEY);
    }

    @Test
    void oneAnswerNamesEveryFaultAndLeavesTheKeyUnused() {
        Map<String, String> tooMany =
                IntStream.range(0, 21).boxed().collect(Collectors.toMap(String::valueOf, String::valueOf));

        Reply reply = post(Map.of("metadata", tooMany, "colour", "red"));

        assertProblem(reply, 422, "invalid_request");
        assertThat(reply.json().findValuesAsString("pointer"))
                .containsExactlyInAnyOrder("/amount", "/currency", "/payment_method", "/metadata", "/colour");
        assertThat(post(Order.good().body()).status()).isEqualTo(202);
    }

    @Test
    void unreadableBodiesGet400AndLargeOnes413() {
        for (String body : List.of(
                "",
                "{",
                "{} {}",
                "{'amount': 1}",
                "{\"amount\": 1, \"amount\": 1}",
                "[".repeat(30_000),
                "9".repeat(5000))) {
            assertProblem(post(body), 400, "invalid_json");
        }
        assertThat(post("{\"amount\": 1, \"amount\": 1}")
                        .json()
                        .at("/errors/0/pointer")
                        .asString())
                .isEqualTo("/amount");
        assertProblem(post("[]"), 422, "invalid_request");

        String good = JsonMapper.shared().writeValueAsString(Order.good().body());
        assertProblem(post(good + " ".repeat(65_537 - good.length())), 413, "content_too_large");
        assertThat(post(good + " ".repeat(65_536 - good.length())).status()).isEqualTo(202);
    }

    @Test
    void badHeadersAndPathsGetTheirOwnStatus() {
        Map<String, Object> body = Order.good().body();
        String path = "/v1/payments";

        assertProblem(client.send("POST", path, body), 400, "idempotency_key_missing");
        assertProblem(client.send("POST", path, body, "Idempotency-Key", "\"\""), 400, "idempotency_key_missing");
        assertProblem(
                client.send("POST", path, body, "Idempotency-Key", "k".repeat(256)), 400, "idempotency_key_invalid");
        assertProblem(
                client.send("POST", path, body, "Idempotency-Key", "k", "Content-Type", "text/plain"),
                415,
                "unsupported_media_type");
        assertProblem(client.send("GET", path, null, "Authorization", "Bearer nobody"), 401, "unauthorized");
        assertProblem(Http.get(api.url().resolve(path)), 401, "unauthorized");
        assertProblem(client.send("PUT", path, body), 405, "method_not_allowed");
        assertProblem(client.send("TRACE", path, null), 405, "method_not_allowed");
        assertProblem(client.send("GET", path + "/pay_1", null), 404, "not_found");
        assertProblem(client.send("GET", "/v1/nothing", null, "Accept", "text/html"), 404, "not_found");
        assertProblem(client.send("GET", path + "/%00", null), 400, "bad_request");
        assertProblem(client.send("GET", path, null, "Padding", "x".repeat(9000)), 400, "bad_request");
        assertThat(client.list(path)).isEmpty();
    }

    @Test
    void badQueryParametersAreNamed() {
        for (String query : List.of(
                "limit=0",
                "limit=1001",
                "limit=ten",
                "limit=1&limit=2",
                "status=paid",
                "cursor=x",
                "cursor=cur_1",
                "reference=%00",
                "created_from=2027-01-02",
                "created_to=2027-02-30T00:00:00Z",
                "succeeded_from=2027-01-02T10:00:00",
                "referance=a")) {
            Reply reply = client.send("GET", "/v1/payments?" + query, null);

            assertProblem(reply, 400, "invalid_parameter");
            assertThat(query).startsWith(reply.json().at("/errors/0/parameter").asString() + "=");
        }
        assertProblem(client.send("GET", "/v1/payments?reference=%ff", null), 400, "invalid_parameter");
        for (String extreme : List.of(
                "cursor=cur_zzzzzzzzzzz-zzzzzzzzzzz",
                "created_from=0000-01-01T00:00:00Z",
                "created_to=9999-12-31T23:59:59.999999999-18:00")) {
            assertThat(client.send("GET", "/v1/payments?" + extreme, null).status())
                    .isEqualTo(200);
        }
    }

    @Test
    void noRouteIgnoresAFieldOrAParameter() {
        String payment = client.payUntil(Order.good().with("batch", "b"), "succeeded");
        Reply account = rig.admin("POST", "/admin/v1/accounts", Map.of("name", "walked"));
        String endpoint = client.send(
                        "POST",
                        "/v1/webhook-endpoints",
                        Map.of("url", "http://127.0.0.1:1/", "event_types", List.of("payment.disputed")))
                .ok()
                .text("id");
        Reply operator = rig.admin("POST", "/admin/v1/operators", Map.of("name", "viewer", "role", "viewer"));
        Map<String, String> ids = Map.of(
                "operators",
                operator.ok().text("id"),
                "payments",
                payment,
                "batches",
                "b",
                "events",
                text(client.timeline(payment).getFirst(), "id"),
                "webhook-endpoints",
                endpoint,
                "accounts",
                account.text("id"),
                "keys",
                account.text("api_key_id"));
        long audited = rig.count("select count(*) from audit");

        List<String> walked = new ArrayList<>();
        for (JsonNode spec : List.of(
                client.get("/openapi.json"),
                rig.admin("GET", "/admin/openapi.json", null).ok().json())) {
            spec.path("paths")
                    .forEachEntry((template, methods) -> methods.forEachEntry((method, operation) -> {
                        String path = PATH_VARIABLE
                                .matcher(template)
                                .replaceAll(part -> part.group(1) + "/" + ids.getOrDefault(part.group(1), "none"));
                        if (!path.equals("/v1/gateway-events/stripe")) {
                            assertRefusesTheUnknown(method.toUpperCase(Locale.ROOT), path, operation);
                            walked.add(path);
                        }
                    }));
        }

        assertThat(walked).contains("/v1/payments/bulk", "/admin/v1/accounts/" + account.text("id") + "/keys");
        assertThat(rig.count("select count(*) from audit")).isEqualTo(audited);
        assertThat(client.list("/v1/payments")).hasSize(1);
        assertThat(client.eventTypes(payment)).containsExactly("payment.created", "payment.succeeded");
        assertThat(texts(client.list("/v1/webhook-endpoints"), "id")).containsExactly(endpoint);
        assertThat(client.get("/v1/batches/b").path("canceled_at").isNull()).isTrue();
    }

    @Test
    void aBodyThatSaysNothingPassesWhereNoneIsTaken() {
        for (String nothing : List.of("{}", " { }\n", "[]", "null")) {
            client.send("GET", "/v1/refunds", nothing, "Content-Type", "text/plain")
                    .ok();
        }
        assertProblem(
                client.send(
                        "GET", "/v1/payments", "status=failed", "Content-Type", "application/x-www-form-urlencoded"),
                415,
                "unsupported_media_type");
        assertProblem(Http.get(api.url().resolve("/v1/batches/b?colour=red")), 401, "unauthorized");
    }

    @Test
    void anEmptyFieldOrParameterIsTheSameAsNone() {
        String empties = """
                "customer": "", "metadata": [], "unique_key": "", "capture": "", "scheduled_at": "", "expires_at": "",
                "expires_in": "", "gateway_options": {"metadata": {"a": null}, "receipt_email": ""} |""";
        String id = post(with(empties)).ok().text("id");
        client.awaitStatus(id, "succeeded");
        String path = "/v1/payments/" + id;

        assertThat(post(with("\"customer\": null |")).ok().text("id")).isEqualTo(id);
        assertProblem(post(with("\"description\": \"\" |")), 422, "idempotency_key_reused");
        client.send("PATCH", path, Map.of("metadata", Map.of("a", "b"))).ok();
        assertThat(client.send("PATCH", path, Map.of("metadata", List.of()))
                        .ok()
                        .json()
                        .path("metadata"))
                .isEmpty();

        String query = "?cursor=&limit=&status=&created_from=&succeeded_to=";
        assertThat(client.get("/v1/payments" + query).path("data")).hasSize(1);
        assertThat(rig.admin("GET", "/admin/v1/payments" + query, null).ok().body())
                .contains(id);
        assertThat(client.get("/v1/events?cursor=").path("data")).isNotEmpty();
        assertThat(client.get("/v1/payments?customer=").path("data")).isEmpty();

        for (Object noAmount : List.of("", List.of(), Map.of())) {
            assertProblem(client.refund(id, "r", Map.of("amount", noAmount)), 422, "invalid_request");
        }
        assertProblem(client.refund(id, "r", "null"), 422, "invalid_request");
        assertThat(client.refund(id, "r", "[]").ok().text("amount")).isEqualTo("1999");
    }

    @Test
    void aBodyIsReadInTheCharsetOfItsLabel() throws IOException {
        String json = with("\"description\": \"Grüße\" |");
        byte[] latin = json.getBytes(ISO_8859_1);
        String bulk = "{\"payments\": [" + json.replace("{", "{\"idempotency_key\": \"the-key\", ") + "]}";
        String labelled = "application/json; charset=";

        Reply made = postBytes("/v1/payments", json, latin, "Content-Type", labelled + "ISO-8859-1");
        Reply inBulk = postBytes("/v1/payments/bulk", bulk, bulk.getBytes(UTF_16), "Content-Type", labelled + "utf-16");
        Reply malformed = postBytes("/v1/payments", json, latin, "Content-Type", labelled + "US-ASCII");

        assertThat(made.ok().text("description")).isEqualTo("Grüße");
        assertThat(post(json).ok().text("id")).isEqualTo(made.text("id"));
        assertThat(text(inBulk.ok().json(), "results/0/payment/id")).isEqualTo(made.text("id"));
        assertProblem(malformed, 400, "invalid_json");
        assertThat(malformed.text("detail")).contains("not valid US-ASCII");
        assertProblem(postBytes("/v1/payments", json, latin, "Content-Type", labelled + "UTF-8"), 400, "invalid_json");
        assertProblem(
                postBytes("/v1/payments", json, latin, "Content-Type", labelled + "none"),
                415,
                "unsupported_media_type");
    }

    @Test
    void aCompressedBodyIsNamedAsSuch() throws IOException {
        String json = with("\"batch\": \"b\" |");
        ByteArrayOutputStream gzip = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(gzip)) {
            out.write(json.getBytes(UTF_8));
        }
        byte[] deflated = new DeflaterInputStream(new ByteArrayInputStream(json.getBytes(UTF_8))).readAllBytes();

        Reply unlabelled = postBytes("/v1/payments/bulk", json, gzip.toByteArray(), "Accept", "*/*");
        Reply labelled = postBytes("/v1/payments", json, deflated, "Content-Encoding", "deflate");

        assertProblem(unlabelled, 415, "unsupported_media_type");
        assertThat(unlabelled.text("detail")).contains("compressed with gzip");
        assertThat(labelled.text("detail")).contains("compressed with deflate");
        postBytes("/v1/payments", json, json.getBytes(UTF_8), "Content-Encoding", "gzip")
                .ok();
    }

    @Test
    void optionsThatStripeRefusesStillReplayUnderAStoredKey() {
        Map<String, String> refused = Map.of("statement_descriptor_suffix", "#10001", "receipt_email", "a@example");
        Order good = Order.good();
        Order old = good.with("gateway_options", refused);
        String id = client.payUntil(good, "succeeded");
        // Stored as by a release that had no rules for them.
        Fields fields = new Fields(JsonMapper.shared().valueToTree(old.body()));
        rig.execute(
                "update payment set fingerprint = ?::uuid where idempotency_key = ?",
                new PaymentParser(StripeUnits.LIMITS)
                        .parse(fields, false)
                        .fingerprint(false)
                        .toString(),
                old.key());

        List<JsonNode> results =
                client.payInBulk(List.of(Order.good().with("gateway_options", refused), old, Order.good()));

        assertThat(client.post(old).ok().text("id")).isEqualTo(id);
        assertThat(texts(results, "status")).containsExactly("422", "200", "202");
        assertThat(results.getFirst().findValuesAsString("pointer"))
                .containsExactly("/gateway_options/statement_descriptor_suffix", "/gateway_options/receipt_email");
    }

    private Reply postBytes(String path, String json, byte[] body, String header, String value) throws IOException {
        Map<String, String> headers =
                Map.of("Authorization", "Bearer " + client.apiKey(), "Idempotency-Key", "the-key", header, value);
        return RawHttp.post(api.url().resolve(path), headers, json, body);
    }

    /** Each request is the specification's example, with one thing added. */
    private void assertRefusesTheUnknown(String method, String path, JsonNode operation) {
        JsonNode content = operation.at("/requestBody/content/application~1json");
        JsonNode example = content.has("example") ? content.path("example") : content.at("/examples/succeeds/value");
        ObjectNode body = example.isObject()
                ? example.deepCopy().asObject()
                : JsonMapper.shared().createObjectNode();

        Reply parameter = send(method, path + "?colour=red", example.isObject() ? example : null);
        Reply field = send(method, path, body.put("colour", "red"));

        assertThat(List.of(
                        parameter.status() + " " + text(parameter.json(), "errors/0/parameter"),
                        field.status() + " " + text(field.json(), "errors/0/pointer")))
                .as(method + " " + path)
                .containsExactly("400 colour", "422 /colour");
    }

    private Reply send(String method, String path, @Nullable Object body) {
        return path.startsWith("/admin/")
                ? rig.admin(method, path, body)
                : client.send(method, path, body, "Idempotency-Key", "the-key");
    }

    /** A good request with the case's members in place of its own, as raw text so that escapes stay as they are. */
    private static String with(String badCase) {
        String members = Pattern.compile("@(\\d+)")
                .matcher(badCase.substring(0, badCase.indexOf('|')))
                .replaceAll(length -> "x".repeat(Integer.parseInt(length.group(1))));
        return Stream.of("\"amount\": 1999", "\"currency\": \"USD\"", "\"payment_method\": \"pm_card_visa\"")
                .filter(member -> !members.contains(member.substring(0, member.indexOf(':'))))
                .collect(Collectors.joining(", ", "{", ", " + members + "}"));
    }

    private Reply post(Object body) {
        return client.send("POST", "/v1/payments", body, "Idempotency-Key", "the-key");
    }

    private static void assertProblem(Reply reply, int status, String code) {
        assertThat(reply.status() + " " + reply.text("code")).as(reply.body()).isEqualTo(status + " " + code);
    }
}
