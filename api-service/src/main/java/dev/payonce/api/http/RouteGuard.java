package dev.payonce.api.http;

import dev.payonce.core.accounts.Scope;
import dev.payonce.core.operations.AuditLog;
import dev.payonce.core.operations.AuditLog.Action;
import dev.payonce.core.operators.Operator;
import dev.payonce.core.operators.Role;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.Method;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Lets a request reach its route only if the caller has what the route declares with {@link NeedsScope}, {@link
 * NeedsRole} or {@link NeedsNoLogin}. A route that declares nothing is refused to everybody.
 */
@Component
record RouteGuard(Callers callers, AuditLog audit) implements HandlerInterceptor, WebMvcConfigurer {
    private static final Logger log = LoggerFactory.getLogger(RouteGuard.class);
    private static final int MAX_AUDITED_PATH = 300;

    /** It goes first, so that no input is read for a caller who is refused. */
    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this).order(Integer.MIN_VALUE);
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        // The other handlers are Spring's own: for Swagger UI's files, and for OPTIONS.
        if (handler instanceof HandlerMethod route) {
            Method method = route.getMethod();
            if (method.isAnnotationPresent(NeedsScope.class)) {
                require(method.getAnnotation(NeedsScope.class).value(), request);
            } else if (method.isAnnotationPresent(NeedsRole.class)) {
                require(method.getAnnotation(NeedsRole.class).value(), request);
            } else if (!method.isAnnotationPresent(NeedsNoLogin.class)
                    && route.hasMethodAnnotation(RequestMapping.class)) {
                log.error("{} declares no permission", route.getShortLogMessage());
                throw Problems.of(HttpStatus.FORBIDDEN, "Nobody may use this route, since it declares no permission.");
            }
        }
        return true;
    }

    private void require(Scope scope, HttpServletRequest request) {
        if (!callers.key(request).has(scope)) {
            throw Problems.of(HttpStatus.FORBIDDEN, "This needs an API key with the scope " + scope.label() + ".");
        }
    }

    private void require(Role role, HttpServletRequest request) {
        Operator operator = callers.operator(request);
        if (!operator.role().includes(role)) {
            String reason = "This needs the role %s, and yours is %s."
                    .formatted(role.label(), operator.role().label());
            String path = request.getRequestURI();
            String asked = request.getMethod() + " " + path.substring(0, Math.min(path.length(), MAX_AUDITED_PATH));
            audit.noteRefusal(new Action(Callers.actor(operator, request), "forbidden", null, asked), reason);
            throw Problems.of(HttpStatus.FORBIDDEN, reason);
        }
    }
}
