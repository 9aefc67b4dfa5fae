package dev.payonce.api;

import dev.payonce.api.client.Callers;
import dev.payonce.api.http.Json;
import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Takes;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Refuses a query or a body's fields before they reach a handler of either API that does not say that it {@link Takes}
 * them. A caller who is ignored believes in a limit or a filter that is not there.
 */
@Component
record UnexpectedInput(Callers callers) implements HandlerInterceptor, WebMvcConfigurer {
    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this);
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws IOException {
        boolean fromClient = request.getRequestURI().startsWith("/v1/");
        if (handler instanceof HandlerMethod method
                && (fromClient || request.getRequestURI().startsWith("/admin/"))) {
            Takes takes = method.getMethodAnnotation(Takes.class);
            boolean strayQuery = (takes == null || !takes.query()) && hasQuery(request);
            boolean strayBody = (takes == null || !takes.body()) && hasBody(request);
            if (fromClient && (strayQuery || strayBody)) {
                // A 401 comes first, and no stranger's body is waited for.
                callers.of(request);
            }
            if (strayQuery) {
                // By hand, because the servlet's parser would also read a form's body.
                String first = request.getQueryString().split("[=&]", 2)[0];
                throw Problem.badParameter(first, "is not known, since this request takes no query");
            }
            if (strayBody) {
                Json.refuseFields(request);
            }
        }
        return true;
    }

    private static boolean hasQuery(HttpServletRequest request) {
        return request.getQueryString() != null && !request.getQueryString().isEmpty();
    }

    private static boolean hasBody(HttpServletRequest request) {
        return request.getContentLengthLong() > 0 || request.getHeader("Transfer-Encoding") != null;
    }
}
