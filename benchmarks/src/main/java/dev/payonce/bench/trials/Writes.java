package dev.payonce.bench.trials;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.payonce.bench.load.JsonApi;
import dev.payonce.bench.systems.BulkRun;
import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.bench.trials.TimedRequest.Request;
import dev.payonce.core.Hashes;
import dev.payonce.rig.Gateway;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Every request that changes something. The console's buttons do what the admin API does, and are left out. */
final class Writes {
    private static final int BULK = 100;
    private static final String[] WAIT = {"Prefer", "wait=30"};
    /** An account may have only a few. */
    private static final String DELETE_ADDED_ENDPOINTS = "update endpoint set secret = null where event_types is null";

    private static final String FINDING = """
            insert into finding (reconciliation_seq, kind, gateway_reference, detail)
            select max(seq), 'missing_here', gen_random_uuid(), 'Made to be resolved.' from reconciliation
            returning 'fnd_' || seq""";

    private final RunningSystem system;
    private final JsonApi api;
    private final JsonApi admin;
    private final BulkRun made;

    Writes(RunningSystem system) {
        this.system = system;
        this.api = system.api();
        this.admin = system.admin();
        this.made = new BulkRun(system, api);
    }

    List<TimedRequest> all() {
        return Stream.concat(client().stream(), operator().stream()).toList();
    }

    /** Waits for the work that the requests have caused, and adds its charges to the audit. */
    void finish() {
        system.awaitZero(
                () -> system.tables()
                        .number("select count(*) from outbox where lane = 'payments' and due_at < now() + '2 days'"),
                Duration.ofMillis(100));
        made.finish();
        // No endpoint accepts the events that were sent again, so they would be retried for ever.
        system.tables().execute("delete from outbox where lane = 'webhooks'");
    }

    private List<TimedRequest> client() {
        Request repeated = pay(Map.of(), WAIT);
        String paid = "/v1/payments/" + id(repeated);
        String event = api.get(paid + "/events").at("/data/0/id").asString();
        String endpoints = "/v1/webhook-endpoints";
        Map<String, String> endpoint = Map.of("url", system.gateway().url() + "/hooks");
        String existingEndpoint = system.tables().text("select id from endpoint order by seq");

        return List.of(
                new TimedRequest("pay", "pay_", () -> pay(Map.of())),
                new TimedRequest("pay_and_wait", "succeeded", () -> pay(Map.of(), WAIT)),
                new TimedRequest("pay_again", "succeeded", () -> repeated),
                new TimedRequest("pay_100_in_bulk", "pay_", this::bulk),
                new TimedRequest(
                        "replace_metadata",
                        "note",
                        () -> new Request(api, "PATCH", paid, Map.of("metadata", Map.of("note", newKey())))),
                new TimedRequest(
                        "capture",
                        "capture",
                        () -> post(api, "/v1/payments/" + id(pay(Map.of("capture", "manual"), WAIT)) + "/capture")),
                new TimedRequest(
                        "cancel",
                        "canceled",
                        () -> post(api, "/v1/payments/" + id(pay(BulkRun.nextWeek())) + "/cancel")),
                new TimedRequest(
                        "make_refund",
                        "re_",
                        () -> new Request(
                                api, "POST", paid + "/refunds", Map.of("amount", 1), "Idempotency-Key", newKey())),
                new TimedRequest("cancel_batch", "total", () -> {
                    BulkRun run = new BulkRun(system, api);
                    run.send(1, BulkRun.nextWeek());
                    return post(api, "/v1/batches/" + run.batch() + "/cancel");
                }),
                new TimedRequest("stripe_event", "received", this::stripeEvent),
                new TimedRequest("add_endpoint", "whsec_", () -> {
                    system.tables().execute(DELETE_ADDED_ENDPOINTS);
                    return new Request(api, "POST", endpoints, endpoint);
                }),
                new TimedRequest("delete_endpoint", "we_", () -> {
                    system.tables().execute(DELETE_ADDED_ENDPOINTS);
                    return new Request(
                            api,
                            "DELETE",
                            endpoints + "/" + id(new Request(api, "POST", endpoints, endpoint)),
                            Map.of());
                }),
                new TimedRequest(
                        "resend_event",
                        "evt_",
                        () -> new Request(
                                api,
                                "POST",
                                "/v1/events/" + event + "/resend",
                                Map.of("endpoint_id", existingEndpoint))));
    }

    private List<TimedRequest> operator() {
        String accounts = "/admin/v1/accounts";
        String gateway = "/admin/v1/gateway";
        Request newAccount = new Request(admin, "POST", accounts, Map.of("name", "new"));
        String keys = accounts + "/" + id(newAccount) + "/keys";
        String paid = id(pay(Map.of(), WAIT));
        return List.of(
                new TimedRequest("admin_add_account", "acct_", () -> newAccount),
                new TimedRequest("admin_add_key", "key_", () -> post(admin, keys)),
                new TimedRequest(
                        "admin_revoke_key",
                        "key_",
                        () -> new Request(admin, "DELETE", keys + "/" + id(post(admin, keys)), Map.of())),
                new TimedRequest("admin_sync", "pay_", () -> post(admin, "/admin/v1/payments/" + paid + "/sync")),
                new TimedRequest(
                        "admin_set_rate", "rate", () -> new Request(admin, "PATCH", gateway, Map.of("rate", 0))),
                new TimedRequest("admin_pause", "\"paused\":true", () -> post(admin, gateway + "/pause")),
                new TimedRequest("admin_resume", "\"paused\":false", () -> post(admin, gateway + "/resume")));
    }

    /** Apart from the rest, since each reconciliation keeps a worker and the database busy after its answer. */
    List<TimedRequest> reconciling() {
        Request reconcile = new Request(
                admin,
                "POST",
                "/admin/v1/reconciliations",
                Map.of(
                        "from",
                        History.daysAgo(600).toString(),
                        "to",
                        History.daysAgo(500).toString()));
        String reconciliation = id(reconcile);
        return List.of(
                new TimedRequest("admin_reconcile", "rec_", () -> reconcile),
                TimedRequest.get(
                        "admin_reconciliation", "findings", admin, () -> "/admin/v1/reconciliations/" + reconciliation),
                new TimedRequest(
                        "admin_resolve",
                        "resolved",
                        () -> post(
                                admin, "/admin/v1/findings/" + system.tables().text(FINDING) + "/resolve")));
    }

    private Request pay(Map<String, String> fields, String... headers) {
        List<String> all = new ArrayList<>(List.of("Idempotency-Key", newKey()));
        all.addAll(List.of(headers));
        return new Request(api, "POST", "/v1/payments", payment(fields), all);
    }

    private Request bulk() {
        List<Map<String, Object>> payments = Stream.generate(() -> payment(Map.of("idempotency_key", newKey())))
                .limit(BULK)
                .toList();
        return new Request(api, "POST", "/v1/payments/bulk", Map.of("payments", payments));
    }

    private Map<String, Object> payment(Map<String, String> fields) {
        Map<String, Object> payment = new HashMap<>(fields);
        payment.putAll(
                Map.of("amount", 99_900, "currency", "USD", "payment_method", "pm_card_visa", "batch", made.batch()));
        payment.put("metadata", IntStream.range(0, 20).boxed().collect(toMap(n -> "field_" + n, History::hash)));
        return payment;
    }

    private Request stripeEvent() {
        Object event = Map.of(
                "data",
                Map.of(
                        "object",
                        Map.of(
                                "object",
                                "payment_intent",
                                "status",
                                "succeeded",
                                "id",
                                "pi_" + History.hash(100).substring(8))));
        long now = Instant.now().getEpochSecond();
        byte[] signature = Hashes.hmac(
                Gateway.WEBHOOK_SECRET.getBytes(UTF_8),
                now + ".",
                JsonMapper.shared().writeValueAsBytes(event));
        return new Request(
                api,
                "POST",
                "/v1/gateway-events/stripe",
                event,
                "Stripe-Signature",
                "t=" + now + ",v1=" + HexFormat.of().formatHex(signature));
    }

    private static Request post(JsonApi api, String path) {
        return new Request(api, "POST", path, Map.of());
    }

    private static String id(Request request) {
        return request.send().path("id").asString();
    }

    private static String newKey() {
        return UUID.randomUUID().toString();
    }
}
