package dev.payonce.api;

import static org.springframework.core.annotation.AnnotatedElementUtils.findMergedAnnotation;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.MethodIntrospector;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.RequestMapping;

/** Finds the routes of both APIs and of the console. */
final class Routes {
    record Route(String method, String path, Method handler) {
        List<Class<?>> takes() {
            return List.of(handler.getParameterTypes());
        }

        @Override
        public String toString() {
            return method + " " + path;
        }
    }

    private Routes() {}

    static List<Route> all() {
        List<Route> routes = new ArrayList<>();
        for (var bean :
                new ClassPathScanningCandidateComponentProvider(true).findCandidateComponents("dev.payonce.api")) {
            Class<?> type = ClassUtils.resolveClassName(bean.getBeanClassName(), null);
            String prefix = path(findMergedAnnotation(type, RequestMapping.class));
            MethodIntrospector.MetadataLookup<RequestMapping> mappingOf =
                    handler -> findMergedAnnotation(handler, RequestMapping.class);
            MethodIntrospector.selectMethods(type, mappingOf).forEach((handler, mapping) -> {
                String method = mapping.method().length == 0 ? "ANY" : mapping.method()[0].name();
                routes.add(new Route(method, prefix + path(mapping), handler));
            });
        }
        return routes;
    }

    private static String path(@Nullable RequestMapping mapping) {
        return mapping == null || mapping.path().length == 0 ? "" : mapping.path()[0];
    }
}
