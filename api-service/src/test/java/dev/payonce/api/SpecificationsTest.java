package dev.payonce.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.core.annotation.AnnotatedElementUtils.findMergedAnnotation;

import dev.payonce.api.http.Body;
import dev.payonce.api.http.Query;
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

    @Test
    void theyListEveryRouteWithTheInputThatItTakes() throws Exception {
        List<Route> specified = new ArrayList<>(routes("openapi.json"));
        specified.addAll(routes("admin-openapi.json"));

        assertThat(specified).containsExactlyInAnyOrderElementsOf(handled());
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

    private static List<Route> handled() throws ClassNotFoundException {
        List<Route> routes = new ArrayList<>();
        for (var bean :
                new ClassPathScanningCandidateComponentProvider(true).findCandidateComponents("dev.payonce.api")) {
            Class<?> type = Class.forName(bean.getBeanClassName());
            for (Method method : type.getDeclaredMethods()) {
                RequestMapping mapping = findMergedAnnotation(method, RequestMapping.class);
                String path = path(findMergedAnnotation(type, RequestMapping.class)) + path(mapping);
                List<Class<?>> takes = List.of(method.getParameterTypes());
                if (mapping != null && path.matches("(/admin)?/v1/.*")) {
                    routes.add(new Route(
                            mapping.method()[0].name(),
                            unnamed(path),
                            takes.contains(Query.class),
                            takes.contains(Body.class)));
                }
            }
        }
        return routes;
    }

    private static String path(@Nullable RequestMapping mapping) {
        return mapping == null || mapping.path().length == 0 ? "" : mapping.path()[0];
    }

    private static String unnamed(String path) {
        return path.replaceAll("\\{\\w+}", "{}");
    }
}
