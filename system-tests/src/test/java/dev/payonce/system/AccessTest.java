package dev.payonce.system;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.dev.process.Checkout;
import dev.payonce.rig.Api;
import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Node;
import dev.payonce.rig.Order;
import dev.payonce.rig.Rig.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Operators and their roles in the admin API, wrong passwords, and the scopes of keys. */
class AccessTest extends SystemTest {
    private static final String OPERATORS = "/admin/v1/operators";
    private static final String GATEWAY = "/admin/v1/gateway";
    private static final String FORWARDED = "X-Forwarded-For";
    private static final String PASSWORD = "a password of the tests";
    private static final List<String> ROLES = List.of("viewer", "support", "finance", "admin");
    private static final List<String> SCOPES = List.of("read", "charge", "refund", "webhooks", "erase");

    private final Node otherApi = rig.nodes(Role.API).getLast();

    private record Operation(String method, String path) {}

    @BeforeEach
    @AfterEach
    void forgetOperators() {
        List.of("operator", "wrong_password", "known_address").forEach(table -> rig.execute("delete from " + table));
        assertThat(logged()).noneMatch(line -> line.contains(PASSWORD));
        assertThat(rig.count("select count(*) from audit where audit::text like ?", "%" + PASSWORD + "%"))
                .isZero();
    }

    @Test
    void eachRoleReachesItsRoutesOfTheAdminApiAndNoOthers() {
        for (String role : ROLES.subList(0, 3)) {
            add(role, role);
            for (Operation operation : operations("admin-openapi.json")) {
                Reply reply = as(role, PASSWORD).send(operation.method(), operation.path(), null);

                boolean allowed = ROLES.indexOf(role) >= ROLES.indexOf(roleFor(operation));
                assertThat(reply.status() == 403).as("%s, %s", role, operation).isEqualTo(!allowed);
                assertThat(reply.status()).isNotEqualTo(401);
            }
        }
    }

    @Test
    void theAuditLogNamesWhoActedAndWhoWasRefused() {
        add("Support", "support");
        String id = client.payUntil(Order.good(), "succeeded");

        as("support", PASSWORD)
                .send("POST", "/admin/v1/payments/" + id + "/sync", null)
                .ok();
        Reply refused = as("support", PASSWORD).send("POST", GATEWAY + "/pause", null);

        assertThat(refused.text("code")).isEqualTo("forbidden");
        assertThat(text(gatewayStatus(), "state")).isEqualTo("running");
        assertThat(audit(3))
                .satisfiesExactly(
                        entry -> assertThat(entry)
                                .isEqualTo("Support forbidden POST /admin/v1/gateway/pause"
                                        + " refused: This needs the role admin, and yours is support."),
                        entry -> assertThat(entry).startsWith("Support payment.sync"),
                        entry -> assertThat(entry).startsWith("admin operator.create Support as support made op_"));
    }

    @Test
    void aNewRolePasswordOrRemovalHoldsAtOnceOnEveryApi() {
        String path = OPERATORS + "/" + add("script", "admin");
        Api script = Api.admin(otherApi.adminUrl(), "script", PASSWORD);
        Api session = Api.console(otherApi.adminUrl(), "script", PASSWORD);
        assertThat(List.of(status(script, OPERATORS), status(session, "/console/operators")))
                .containsOnly(200);

        rig.admin("PATCH", path, Map.of("name", "script", "role", "viewer")).ok();
        assertThat(List.of(status(script, OPERATORS), status(session, "/console/operators")))
                .containsOnly(403);

        rig.admin("PATCH", path, Map.of("password", PASSWORD + " 2")).ok();
        assertThat(List.of(status(script, GATEWAY), status(session, "/console")))
                .containsExactly(401, 303);

        script = Api.admin(otherApi.adminUrl(), "script", PASSWORD + " 2");
        session = Api.console(otherApi.adminUrl(), "script", PASSWORD + " 2");
        assertThat(List.of(status(script, GATEWAY), status(session, "/console/audit")))
                .containsOnly(200);
        rig.admin("DELETE", path, null).ok();
        add("script", "admin");
        assertThat(List.of(status(script, GATEWAY), status(session, "/console")))
                .containsExactly(401, 303);
        assertThat(rig.admin("DELETE", path, null).status()).isEqualTo(404);
    }

    @Test
    void anOperatorChangesTheirOwnPasswordUnlessTheyHaveNone() {
        String path = OPERATORS + "/" + add("viewer", "viewer");
        Map<String, String> body = Map.of("password", PASSWORD + " \u00e9");

        as("viewer", PASSWORD).send("POST", "/admin/v1/password", body).ok();

        assertThat(status(as("viewer", PASSWORD), GATEWAY)).isEqualTo(401);
        assertThat(status(as("viewer", PASSWORD + " \u00e9"), GATEWAY)).isEqualTo(200);
        assertThat(rig.admin("POST", "/admin/v1/password", body).status()).isEqualTo(409);
        assertThat(rig.admin("PATCH", path, Map.of("remove_password", true)).text("has_password"))
                .isEqualTo("false");
        assertThat(status(as("viewer", PASSWORD + " \u00e9"), GATEWAY)).isEqualTo(401);
    }

    @Test
    void aNameIsOneOperatorHoweverItIsTyped() {
        add("  Night   Desk ", "viewer");
        String other = OPERATORS + "/" + add("other", "viewer");

        assertThat(status(as("night desk ", PASSWORD), GATEWAY)).isEqualTo(200);
        assertThat(status(as("night\0desk", PASSWORD), GATEWAY)).isEqualTo(401);
        for (String taken : List.of("NIGHT\u00a0DESK\u200b", " Admin")) {
            assertThat(List.of(
                            rig.admin("POST", OPERATORS, Map.of("name", taken, "role", "admin")),
                            rig.admin("PATCH", other, Map.of("name", taken))))
                    .extracting(reply -> reply.status() + " " + reply.text("code"))
                    .containsOnly("409 name_taken");
        }
        Reply bad = rig.admin("POST", OPERATORS, Map.of("name", "a:b", "role", "boss", "password", "short"));
        assertThat(bad.json().findValuesAsString("pointer")).containsExactly("/name", "/role", "/password");
        Reply listed = rig.admin("GET", OPERATORS, null);
        assertThat(listed.json().findValuesAsString("name")).containsExactly("Night Desk", "other");
        assertThat(rig.column("select password_hash from operator"))
                .doesNotHaveDuplicates()
                .allMatch(hash -> hash.startsWith("{bcrypt}"));
    }

    @Test
    void twentyWrongPasswordsBlockAnAddressOnEveryApiButNoSessionAndNoKnownOperator() {
        add("support", "support");
        Api session = Api.console(api.adminUrl(), "support", PASSWORD);
        as("support", PASSWORD)
                .send("GET", GATEWAY, null, FORWARDED, "192.0.2.200")
                .ok();

        Map<Integer, Long> statuses = inParallel(40, i -> {
            Api guesser = Api.admin((i % 2 == 0 ? api : otherApi).adminUrl(), i % 3 == 0 ? "admin" : "support", "no");
            return i % 5 == 0
                    ? Api.logIn(guesser.url(), "nobody", "no")
                    : guesser.send("GET", GATEWAY, null, FORWARDED, "192.0.2." + i % 8);
        });

        assertThat(statuses).isEqualTo(Map.of(401, 20L, 429, 20L));
        assertThat(List.of(
                        rig.admin("GET", GATEWAY, null),
                        rig.admin().send("GET", GATEWAY, null, FORWARDED, "192.0.2.200"),
                        as("support", PASSWORD).send("GET", GATEWAY, null),
                        Api.logIn(otherApi.adminUrl(), "support", PASSWORD)))
                .allSatisfy(reply -> {
                    assertThat(reply.status()).isEqualTo(429);
                    assertThat(Integer.parseInt(reply.header("Retry-After"))).isBetween(1, 900);
                });
        assertThat(status(session, "/console/audit")).isEqualTo(200);
        Api known = Api.admin(otherApi.adminUrl(), "support", PASSWORD);
        assertThat(known.send("GET", GATEWAY, null, FORWARDED, "192.0.2.200").status())
                .isEqualTo(200);

        rig.execute("update wrong_password set expires_at = now()");
        assertThat(status(as("support", "no"), GATEWAY)).isEqualTo(401);
        assertThat(status(known, GATEWAY)).isEqualTo(200);
    }

    @Test
    void behindATrustedProxyAStrangerBlocksOnlyTheirOwnAddress() {
        Node behindProxy = rig.add(Role.API, Map.of("PAYONCE_TRUSTED_PROXIES", "127.0.0.1"));
        behindProxy.start();
        Api admin = Api.admin(behindProxy.adminUrl(), rig.adminPassword());
        Api stranger = Api.admin(behindProxy.adminUrl(), "wrong");
        String forged = "192.0.2.1, 192.0.2.66";
        assertThat(stranger.send("GET", GATEWAY, null, FORWARDED, forged).status())
                .isEqualTo(401);
        rig.execute("update wrong_password set sent = 19 where address = '192.0.2.66'");

        // A right password neither counts nor forgives.
        assertThat(List.of(
                        admin.send("GET", GATEWAY, null, FORWARDED, "192.0.2.66"),
                        stranger.send("GET", GATEWAY, null, FORWARDED, forged),
                        stranger.send("GET", GATEWAY, null, FORWARDED, forged)))
                .extracting(Reply::status)
                .containsExactly(200, 401, 429);
        assertThat(admin.send("GET", GATEWAY, null, FORWARDED, "192.0.2.1").status())
                .isEqualTo(200);
    }

    @Test
    void aScriptsParallelRequestsAreNoGuessesAndAreHashedOnce() {
        add("script", "viewer");
        rig.execute("delete from wrong_password");

        assertThat(inParallel(30, _ -> as("script", PASSWORD).send("GET", GATEWAY, null)))
                .isEqualTo(Map.of(200, 30L));

        // Each password that is hashed is counted first, which would make this row again.
        rig.execute("delete from wrong_password where sent = 0");
        assertThat(status(as("script", PASSWORD), GATEWAY)).isEqualTo(200);
        assertThat(rig.count("select count(*) from wrong_password")).isZero();
    }

    @Test
    void eachScopeReachesItsRoutesOfTheClientApiAndNoOthers() {
        for (String scope : SCOPES) {
            Client limited = keyWith(scope);
            for (Operation operation : operations("openapi.json")) {
                Reply reply = limited.send(operation.method(), operation.path(), null);

                assertThat(reply.status() == 403)
                        .as("%s, %s", scope, operation)
                        .isEqualTo(!scope.equals(scopeFor(operation)));
            }
        }
    }

    @Test
    void aKeyThatMayNotReadLearnsNothingFromAWriteButTheStatus() {
        Client charging = keyWith("charge");
        Order order = Order.good().with("capture", "manual").with("description", "private");
        String held = client.payUntil(order, "authorized");
        String scheduled = client.pay(Order.nextWeek().with("batch", "run"));

        assertThat(List.of(
                        charging.send("PATCH", "/v1/payments/" + held, Map.of("metadata", Map.of())),
                        charging.send("POST", "/v1/payments/" + held + "/capture", null),
                        charging.send("POST", "/v1/payments/" + scheduled + "/cancel", null),
                        keyWith("erase").send("POST", "/v1/payments/" + scheduled + "/erase", null)))
                .allSatisfy(reply ->
                        assertThat(reply.ok().json().propertyNames()).containsExactly("id", "status", "version"));
        assertThat(charging.send("POST", "/v1/batches/run/cancel", null).json().propertyNames())
                .containsExactly("batch", "canceled_at");
        // Whoever sends the whole request knows it already.
        assertThat(charging.post(order).text("description")).isEqualTo("private");
    }

    @Test
    void aKeyShowsItsNameAndScopesAndItsUseOnceAMinute() {
        Reply made = rig.admin("POST", keys(), Map.of("name", "Reports", "scopes", List.of(" Refund", "read", "READ")));
        Client reports = rig.client(made.text("api_key"));
        assertThat(lastKey().toString()).contains("\"Reports\"", "[\"read\",\"refund\"]", "\"last_used_at\":null");
        assertThat(rig.admin("GET", keys(), null).json().at("/data/0/scopes")).hasSameSizeAs(SCOPES);

        reports.get("/v1/payments");
        Await.until("its use is listed", () -> lastKey().path("last_used_at").isString());

        JsonNode first = lastKey();
        Client later = rig.client(rig.admin("POST", keys(), null).text("api_key"));
        reports.get("/v1/payments");
        later.get("/v1/payments");
        Await.until(
                "a later use is listed", () -> lastKey().path("last_used_at").isString());
        assertThat(rig.admin("GET", keys(), null).json().path("data")).contains(first);

        rig.execute("update api_key set last_used_at = now() - interval '61 s' where id = ?", made.text("id"));
        Await.until("its next use is written", () -> {
            reports.get("/v1/payments");
            String recent = "select count(*) from api_key where id = ? and last_used_at > now() - interval '1 minute'";
            return rig.count(recent, made.text("id")) == 1;
        });
    }

    @Test
    void scopesThatAreEmptyOrUnknownMakeNoKey() {
        for (Object scopes : List.of(List.of(), "", "read", List.of("reed"), List.of(1))) {
            assertThat(rig.admin("POST", keys(), Map.of("scopes", scopes)).status())
                    .as("%s", scopes)
                    .isEqualTo(422);
        }
        assertThat(rig.admin("GET", keys(), null).json().path("data")).hasSize(1);
    }

    @Test
    void anAccountIsRenamed() {
        String path = "/admin/v1/accounts/"
                + rig.admin("POST", "/admin/v1/accounts", Map.of("name", "Shop"))
                        .text("id");

        assertThat(rig.admin("PATCH", path, Map.of("name", " Store ")).text("name"))
                .isEqualTo("Store");
        assertThat(rig.admin("PATCH", path, Map.of("name", " ")).status()).isEqualTo(422);
        assertThat(audit(1)).containsExactly("admin account.rename from Shop to Store done");
    }

    private static String roleFor(Operation operation) {
        String path = operation.path();
        if (path.endsWith("/password") || (operation.method().equals("GET") && !path.startsWith(OPERATORS))) {
            return "viewer";
        }
        return path.endsWith("/sync") ? "support" : path.endsWith("/resolve") ? "finance" : "admin";
    }

    private static String scopeFor(Operation operation) {
        String path = operation.path();
        if (path.startsWith("/v1/webhook-endpoints") || path.endsWith("/resend")) {
            return "webhooks";
        }
        if (operation.method().equals("GET")) {
            return "read";
        }
        return path.endsWith("/erase") ? "erase" : path.endsWith("/refunds") ? "refund" : "charge";
    }

    /** Each names an object that does not exist. Stripe's webhook is left out, since it takes no key. */
    private static List<Operation> operations(String file) {
        List<Operation> operations = new ArrayList<>();
        JsonMapper.shared()
                .readTree(Checkout.root().resolve("api-service/src/main/resources", file))
                .path("paths")
                .forEachEntry((path, methods) -> methods.propertyNames()
                        .forEach(method -> operations.add(new Operation(
                                method.toUpperCase(Locale.ROOT),
                                path.replaceAll("\\{\\w+}", UUID.randomUUID().toString())))));
        operations.removeIf(operation -> operation.path().startsWith("/v1/gateway-events/"));
        assertThat(operations).hasSizeGreaterThan(15);
        return operations;
    }

    /** How many replies had each status. */
    private static Map<Integer, Long> inParallel(int requests, IntFunction<Reply> send) {
        List<CompletableFuture<Reply>> sent = IntStream.range(0, requests)
                .mapToObj(i -> inBackground(() -> send.apply(i)))
                .toList();
        return sent.stream().map(CompletableFuture::join).collect(groupingBy(Reply::status, counting()));
    }

    private static int status(Api as, String path) {
        return as.send("GET", path, null).status();
    }

    private String add(String name, String role) {
        return rig.admin("POST", OPERATORS, Map.of("name", name, "role", role, "password", PASSWORD))
                .ok()
                .text("id");
    }

    private Api as(String name, String password) {
        return Api.admin(api.adminUrl(), name, password);
    }

    private List<String> audit(int newest) {
        return rig.admin("GET", "/admin/v1/audit?limit=" + newest, null)
                .json()
                .path("data")
                .valueStream()
                .map(entry -> String.join(
                        " ",
                        text(entry, "operator"),
                        text(entry, "action"),
                        text(entry, "detail"),
                        text(entry, "result")))
                .toList();
    }

    /** The path of the keys of the test's own account. */
    private String keys() {
        String query = "select account.id from account join api_key on account_seq = account.seq"
                + " where secret_hash = sha256(?::text::bytea)";
        return "/admin/v1/accounts/" + rig.column(query, client.apiKey()).getFirst() + "/keys";
    }

    private Client keyWith(String scope) {
        return rig.client(
                rig.admin("POST", keys(), Map.of("scopes", List.of(scope))).ok().text("api_key"));
    }

    private JsonNode lastKey() {
        return Api.allPages(keys(), page -> rig.admin("GET", page, null).json()).getLast();
    }
}
