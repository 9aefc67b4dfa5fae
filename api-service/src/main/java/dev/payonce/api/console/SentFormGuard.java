package dev.payonce.api.console;

import dev.payonce.core.Hashes;
import dev.payonce.core.operations.SentForms;
import dev.payonce.platform.Polling;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Lets a form take effect once, however often it is sent. The browser shows the answer to the last click, so that one is
 * given the first one's answer where that is a redirect.
 */
@Component
record SentFormGuard(SentForms forms) implements HandlerInterceptor, WebMvcConfigurer {
    private static final String ID = SentFormGuard.class.getName();

    /** Longer than any action waits for a worker. */
    private static final Duration WAIT_FOR_FIRST = Duration.ofSeconds(5);

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this)
                .addPathPatterns(ConsoleSecurity.HOME + "/**")
                .order(Ordered.LOWEST_PRECEDENCE);
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        Optional<String> page = RefusedForm.pageOf(request);
        boolean safeToRepeat = handler instanceof HandlerMethod route && route.hasMethodAnnotation(SafeToRepeat.class);
        if (safeToRepeat || page.isEmpty() || request.getParameter("_once") == null) {
            return true;
        }
        UUID id = idOf(request);
        while (!forms.add(id)) {
            Optional<SentForms.Sent> first = Polling.until(
                    WAIT_FOR_FIRST,
                    () -> forms.find(id),
                    sent -> sent.map(SentForms.Sent::answered).orElse(true));
            // If it is gone, it was refused, and this one gets its turn.
            if (first.isPresent()) {
                String otherwise = FlashMessage.ALREADY_SENT.on(page.get());
                ConsoleSecurity.redirect(
                        response, first.map(SentForms.Sent::location).orElse(otherwise));
                return false;
            }
        }
        request.setAttribute(ID, id);
        return true;
    }

    /** After a server's error the form may have taken effect, so it counts as sent. */
    @Override
    public void afterCompletion(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable Exception failure) {
        if (request.getAttribute(ID) instanceof UUID id) {
            request.removeAttribute(ID);
            if (RefusedForm.of(request) != null) {
                forms.remove(id);
            } else {
                boolean redirects = response.getStatus() == HttpStatus.SEE_OTHER.value();
                forms.recordAnswer(id, redirects ? response.getHeader("Location") : null);
            }
        }
    }

    /** The page's token is not stored, so the hash gives away nothing of the input. */
    private static UUID idOf(HttpServletRequest request) {
        List<String> parts = new ArrayList<>(List.of(request.getRequestURI()));
        new TreeMap<>(request.getParameterMap()).forEach((name, values) -> {
            if (!name.equals("_csrf")) {
                parts.add(name + List.of(values));
            }
        });
        return Hashes.of(parts);
    }
}
