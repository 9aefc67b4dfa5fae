package dev.payonce.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.core.annotation.AnnotatedElementUtils.findMergedAnnotation;

import dev.payonce.api.http.Body;
import dev.payonce.api.http.Query;
import dev.payonce.core.accounts.Accounts.Account;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.search.OwnedPayment;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.io.ClassPathResource;
import org.springframework.web.bind.annotation.RequestMapping;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The system tests walk the specifications, which covers every route only while the two agree. */
class SpecificationsTest {
    private static final String STRIPES_WEBHOOK = "/v1/gateway-events/stripe";

    private record Route(String method, String path, boolean query, boolean body) {}

    private record Handler(String method, String path, List<Class<?>> takes) {
        Route route() {
            return new Route(method, unnamed(path), takes.contains(Query.class), takes.contains(Body.class));
        }
    }

    @Test
    void theyListEveryRouteWithTheInputThatItTakes() throws Exception {
        List<Route> specified = new ArrayList<>(routes("openapi.json"));
        specified.addAll(routes("admin-openapi.json"));

        assertThat(specified)
                .containsExactlyInAnyOrderElementsOf(
                        handlers().stream().map(Handler::route).toList());
    }

    /** A parameter is what checks the API key, and the operator's types would find any account's objects. */
    @Test
    void everyClientRouteTakesItsCallerAndNoneOfTheOperatorsTypes() throws Exception {
        assertThat(handlers())
                .filteredOn(handler ->
                        handler.path().startsWith("/v1/") && !handler.path().equals(STRIPES_WEBHOOK))
                .isNotEmpty()
                .allSatisfy(handler -> assertThat(handler.takes())
                        .containsAnyOf(Caller.class, Payment.class)
                        .doesNotContain(OwnedPayment.class, Account.class, Actor.class));
    }

    private static List<Route> routes(String file) throws IOException {
        JsonNode spec = JsonMapper.shared().readTree(new ClassPathResource(file).getContentAsByteArray());
        List<Route> routes = new ArrayList<>();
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
                    routes.add(new Route(
                            method.toUpperCase(Locale.ROOT),
                            unnamed(path),
                            query || anything,
                            operation.has("requestBody") || anything));
                }));
        return routes;
    }

    private static List<Handler> handlers() throws ClassNotFoundException {
        List<Handler> handlers = new ArrayList<>();
        for (var bean :
                new ClassPathScanningCandidateComponentProvider(true).findCandidateComponents("dev.payonce.api")) {
            Class<?> type = Class.forName(bean.getBeanClassName());
            for (Method method : type.getDeclaredMethods()) {
                RequestMapping mapping = findMergedAnnotation(method, RequestMapping.class);
                String path = path(findMergedAnnotation(type, RequestMapping.class)) + path(mapping);
                if (mapping != null && path.matches("(/admin)?/v1/.*")) {
                    handlers.add(new Handler(mapping.method()[0].name(), path, List.of(method.getParameterTypes())));
                }
            }
        }
        return handlers;
    }

    private static String path(@Nullable RequestMapping mapping) {
        return mapping == null || mapping.path().length == 0 ? "" : mapping.path()[0];
    }

    private static String unnamed(String path) {
        return path.replaceAll("\\{\\w+}", "{}");
    }
}
