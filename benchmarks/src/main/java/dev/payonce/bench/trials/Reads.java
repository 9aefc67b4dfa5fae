package dev.payonce.bench.trials;

import static java.time.ZoneOffset.UTC;

import dev.payonce.api.http.Page;
import dev.payonce.bench.load.JsonApi;
import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.core.Hashes;
import dev.payonce.core.ListPosition;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.dev.process.Ports;
import dev.payonce.rig.Api;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Every way to read a {@link History}. Where it can, each request names another payment than the last. */
final class Reads {
    private static final String PAYMENT = "\"pay_";
    private static final String NOTHING = "\"data\":[]";
    private static final String ROW = "/console/payments/pay_";
    private static final int DEEP_DAYS = 400;

    private record Filter(String name, String expectedText, Supplier<String> query) {}

    private final Random random = new Random(1);
    private final RunningSystem system;
    private final JsonApi console;
    private final int payments;
    private final String account;
    private final String key;
    private final String unusedKey;
    private final String deep = Page.cursor(new ListPosition(History.daysAgo(DEEP_DAYS), 0));

    Reads(RunningSystem system, JsonApi console, History history) {
        this.console = console;
        this.system = system;
        this.payments = history.payments();
        this.account = system.tables().text("select id from account where seq = 1");
        this.key = system.tables().text("select id from api_key where seq = 1");
        this.unusedKey = system.admin()
                .send("POST", "/admin/v1/accounts/" + account + "/keys", Map.of())
                .path("id")
                .asString();
    }

    List<TimedRequest> all() {
        return Stream.of(
                        client(),
                        lists("list_", system.api(), "/v1"),
                        lists("admin_list_", system.admin(), "/admin/v1"),
                        admin(),
                        console())
                .flatMap(List::stream)
                .toList();
    }

    private List<TimedRequest> client() {
        JsonApi api = system.api();
        String endpoint = "/v1/webhook-endpoints/" + system.tables().text("select id from endpoint order by seq");
        JsonNode refund = api.get("/v1/refunds").at("/data/0");
        String feed = "/v1/events?cursor=";
        return List.of(
                TimedRequest.get("payment", PAYMENT, api, () -> "/v1/payments/" + id(anyHash())),
                TimedRequest.get("timeline", "evt_", api, () -> "/v1/payments/" + id(recentHash()) + "/events"),
                TimedRequest.get(
                        "refund",
                        "re_",
                        api,
                        () -> "/v1/refunds/" + refund.path("id").asString()),
                TimedRequest.get("refunds", "re_", api, () -> "/v1/refunds?limit=20"),
                TimedRequest.get("refunds_deep_page", "data", api, () -> "/v1/refunds?limit=10&cursor=" + deep),
                TimedRequest.get(
                        "refunds_of_payment",
                        "re_",
                        api,
                        () -> "/v1/payments/" + refund.path("payment_id").asString() + "/refunds"),
                TimedRequest.get("batch_of_250", "\"total\":250", api, () -> "/v1/batches/run-1"),
                TimedRequest.get("batch_that_grows", "succeeded", api, () -> "/v1/batches/" + History.COMMON),
                TimedRequest.get("feed_first_page", "evt_", api, () -> "/v1/events"),
                TimedRequest.get("feed_deep_page", "evt_", api, () -> feed + Page.cursor(payments / 10L * 9, 0, 0)),
                TimedRequest.get("feed_end", NOTHING, api, () -> feed + Page.cursor(Long.MAX_VALUE >> 7, 0, 0)),
                TimedRequest.get("endpoints", "we_", api, () -> "/v1/webhook-endpoints"),
                TimedRequest.get("endpoint", "we_", api, () -> endpoint),
                TimedRequest.get("deliveries", "evt_", api, () -> endpoint + "/deliveries"),
                TimedRequest.get("openapi", "paths", api, () -> "/openapi.json"));
    }

    /** Each filter, which the client's list and the operator's have in common. */
    private List<TimedRequest> lists(String prefix, JsonApi api, String root) {
        String common = "=" + History.COMMON;
        return Stream.of(
                        new Filter("newest", PAYMENT, () -> "limit=100"),
                        new Filter("1000", PAYMENT, () -> "limit=1000"),
                        new Filter("deep_page", PAYMENT, () -> "cursor=" + deep),
                        new Filter("status_common", PAYMENT, () -> "status=failed"),
                        new Filter("status_rare", PAYMENT, () -> "status=canceled"),
                        new Filter("reference_common", PAYMENT, () -> "reference" + common),
                        new Filter("reference_rare", PAYMENT, () -> "reference=order-" + anyNumber()),
                        new Filter("customer_common", PAYMENT, () -> "customer" + common),
                        new Filter("customer_rare", PAYMENT, () -> "customer=" + anyCustomer()),
                        new Filter("batch_common", PAYMENT, () -> "batch" + common),
                        new Filter("batch_rare", PAYMENT, () -> "batch=run-1"),
                        new Filter("intent", PAYMENT, () -> "gateway_reference=" + anyIntent()),
                        new Filter("idempotency_key", PAYMENT, () -> "idempotency_key=key-" + anyHash()),
                        new Filter("created_long_ago", PAYMENT, () -> longAgo("created")),
                        new Filter("succeeded_long_ago", PAYMENT, () -> longAgo("succeeded")),
                        new Filter("succeeded_ever", PAYMENT, () -> "succeeded_from=" + History.daysAgo(DEEP_DAYS)),
                        new Filter("customer_and_status", PAYMENT, () -> "status=canceled&customer" + common),
                        new Filter("customer_and_success", PAYMENT, () -> longAgo("succeeded") + "&customer" + common),
                        new Filter(
                                "rare_customer_and_batch",
                                PAYMENT,
                                () -> "batch" + common + "&customer=" + anyCustomer()),
                        new Filter("customer_and_batch", NOTHING, () -> "customer" + common + "&batch" + common))
                .map(filter -> TimedRequest.get(
                        prefix + filter.name(),
                        filter.expectedText(),
                        api,
                        () -> root + "/payments?" + filter.query().get()))
                .toList();
    }

    private List<TimedRequest> admin() {
        JsonApi admin = system.admin();
        String list = "/admin/v1/payments?";
        List<TimedRequest> timedRequests = new ArrayList<>(List.of(
                TimedRequest.get("admin_list_account", PAYMENT, admin, () -> list + "account_id=" + account),
                TimedRequest.get("admin_list_key_common", PAYMENT, admin, () -> list + "api_key_id=" + key),
                TimedRequest.get("admin_list_key_unused", NOTHING, admin, () -> list + "api_key_id=" + unusedKey),
                TimedRequest.get("admin_accounts", "acct_", admin, () -> "/admin/v1/accounts"),
                TimedRequest.get("admin_keys", "key_", admin, () -> "/admin/v1/accounts/" + account + "/keys"),
                TimedRequest.get("admin_gateway", "backlog", admin, () -> "/admin/v1/gateway"),
                TimedRequest.get("admin_attention", "failing", admin, () -> "/admin/v1/attention"),
                TimedRequest.get("admin_audit", "127.0.0.1", admin, () -> "/admin/v1/audit"),
                TimedRequest.get("admin_reconciliations", "data", admin, () -> "/admin/v1/reconciliations?limit=10")));
        system.metricsUrls().forEach((role, url) -> {
            JsonApi service = new JsonApi(new Api(Ports.url(url.getPort()), Map.of()));
            timedRequests.add(TimedRequest.get("scrape_" + role, "jvm_", service, url::getPath));
        });
        return timedRequests;
    }

    private List<TimedRequest> console() {
        String list = "/console/payments?";
        String search = list + "q=";
        return List.of(
                TimedRequest.get("console_overview", "Running batches", console, () -> "/console"),
                TimedRequest.get("console_payments", ROW, console, () -> "/console/payments"),
                TimedRequest.get("console_deep_page", ROW, console, () -> list + "cursor=" + deep),
                TimedRequest.get("console_failed", ROW, console, () -> list + "status=failed"),
                TimedRequest.get("console_one_day", ROW, console, () -> list + "from=%s&to=%1$s".formatted(anyDay())),
                TimedRequest.get("console_search_id", ROW, console, () -> search + id(anyHash())),
                TimedRequest.get("console_search_reference", ROW, console, () -> search + "order-" + anyNumber()),
                TimedRequest.get("console_search_customer", ROW, console, () -> search + anyCustomer()),
                TimedRequest.get("console_search_intent", ROW, console, () -> search + anyIntent()),
                TimedRequest.get("console_search_common", ROW, console, () -> search + History.COMMON),
                TimedRequest.get("console_search_unused_key", "class=\"empty\"", console, () -> search + unusedKey),
                TimedRequest.get(
                        "console_search_nothing", "No payment matches", console, () -> search + "none-" + anyNumber()),
                TimedRequest.get(
                        "console_export_of_250",
                        "pay_",
                        console,
                        () -> "/console/payments.csv?q=run-1&account=" + account),
                TimedRequest.get("console_payment", "Timeline", console, () -> "/console/payments/" + id(recentHash())),
                TimedRequest.get("console_attention", "keeps failing", console, () -> "/console/attention"),
                TimedRequest.get("console_accounts", "shop 20", console, () -> "/console/accounts"),
                TimedRequest.get("console_account", "API keys", console, () -> "/console/accounts/" + account),
                TimedRequest.get("console_audit", "127.0.0.1", console, () -> "/console/audit"));
    }

    private static String longAgo(String time) {
        return "%s_from=%s&%1$s_to=%s".formatted(time, History.daysAgo(DEEP_DAYS), History.daysAgo(DEEP_DAYS - 30));
    }

    /** Of the first account, with a customer and a reference of its own. */
    private int anyNumber() {
        return 40 * random.nextInt(payments / 40) + 20;
    }

    private String anyHash() {
        return History.hash(anyNumber());
    }

    /** Of a payment that still has its events. */
    private String recentHash() {
        return History.hash(10 * (payments / 10 - random.nextInt(payments / 100)));
    }

    private PaymentId id(String hash) {
        return new PaymentId(Hashes.of(List.of(account, "payment", "key-" + hash)));
    }

    private String anyCustomer() {
        return "cus_" + anyHash().substring(0, 14);
    }

    private String anyIntent() {
        return "pi_" + anyHash().substring(8);
    }

    private LocalDate anyDay() {
        return LocalDate.now(UTC).minusDays(random.nextInt(30, DEEP_DAYS));
    }
}
