package dev.payonce.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.api.http.Body;
import dev.payonce.api.http.Query;
import dev.payonce.core.accounts.Accounts.Account;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.accounts.ValidKey;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.search.OwnedPayment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The system tests walk the specifications, which covers every route only while the two agree. */
class SpecificationsTest {
    private static final String STRIPES_WEBHOOK = "/v1/gateway-events/stripe";

    private record Operation(String method, String path, boolean query, boolean body) {}

    @Test
    void theyListEveryRouteWithTheInputThatItTakes() throws Exception {
        List<Operation> specified = new ArrayList<>(routes("openapi.json"));
        specified.addAll(routes("admin-openapi.json"));

        assertThat(specified)
                .containsExactlyInAnyOrderElementsOf(
                        handlers().stream().map(SpecificationsTest::operationOf).toList());
    }

    /** The caller limits a route to its own account, and the operator's types would find any account's objects. */
    @Test
    void everyClientRouteTakesItsCallerAndNoneOfTheOperatorsTypes() {
        assertThat(handlers())
                .filteredOn(handler ->
                        handler.path().startsWith("/v1/") && !handler.path().equals(STRIPES_WEBHOOK))
                .isNotEmpty()
                .allSatisfy(handler -> assertThat(handler.takes())
                        .containsAnyOf(ValidKey.class, Caller.class, Payment.class)
                        .doesNotContain(OwnedPayment.class, Account.class, Actor.class));
    }

    private static List<Operation> routes(String file) throws IOException {
        JsonNode spec = JsonMapper.shared().readTree(new ClassPathResource(file).getContentAsByteArray());
        List<Operation> routes = new ArrayList<>();
        spec.path("paths")
                .forEachEntry((path, methods) -> methods.forEachEntry((method, operation) -> {
                    boolean query = operation
                            .path("parameters")
                            .valueStream()
                            .map(each -> each.has("$ref")
                                    ? spec.at(each.path("$ref").asString().substring(1))
                                    : each)
                            .anyMatch(each -> each.path("in").asString().equals("query"));
                    boolean anything = path.equals(STRIPES_WEBHOOK);
                    routes.add(new Operation(
                            method.toUpperCase(Locale.ROOT),
                            unnamed(path),
                            query || anything,
                            operation.has("requestBody") || anything));
                }));
        return routes;
    }

    private static List<Routes.Route> handlers() {
        return Routes.all().stream()
                .filter(route -> route.path().matches("(/admin)?/v1/.*"))
                .toList();
    }

    private static Operation operationOf(Routes.Route route) {
        List<Class<?>> takes = route.takes();
        return new Operation(
                route.method(), unnamed(route.path()), takes.contains(Query.class), takes.contains(Body.class));
    }

    private static String unnamed(String path) {
        return path.replaceAll("\\{\\w+}", "{}");
    }
}
