package dev.payonce.api.http;

import static java.util.Objects.requireNonNullElse;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Refuses a query if the controller's method has no {@link Query} parameter, and fields if it has no {@link Body}
 * parameter. Ignoring them would let a caller rely on a limit or a filter that is not applied.
 */
@Component
record UnexpectedInput(Admission admission) implements HandlerInterceptor, WebMvcConfigurer {
    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this);
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws IOException {
        if (handler instanceof HandlerMethod method
                && (PortFilter.isClientApi(request) || PortFilter.isAdminApi(request))) {
            List<Class<?>> taken = List.of(method.getMethod().getParameterTypes());
            String query = requireNonNullElse(request.getQueryString(), "");
            boolean unexpectedQuery = !query.isEmpty() && !taken.contains(Query.class);
            boolean unexpectedBody = Body.isUnread(request) && !taken.contains(Body.class);
            if (unexpectedQuery) {
                // Split here, because the servlet's parser would also read a form's body.
                String name = query.split("[=&]", 2)[0];
                throw Problems.badParameter(name, "is not known, since this request takes no query");
            }
            if (unexpectedBody) {
                new Body(request, admission).refuseFields();
            }
        }
        return true;
    }
}
