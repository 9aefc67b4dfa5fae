package dev.payonce.api.console;

import dev.payonce.api.http.Callers;
import dev.payonce.core.operators.Operator;
import dev.payonce.core.operators.Role;
import jakarta.servlet.http.HttpServletRequest;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.web.util.UriComponentsBuilder;

/**
 * The parts of a request that every template needs.
 *
 * @param address the path and query at which a GET shows this page, without its notice
 * @param formToken new for each page that is shown, so that a form which is sent twice can be recognized
 * @param operator null on the login page
 */
record PageContext(
        String address,
        String csrf,
        String formToken,
        @Nullable FlashMessage flash,
        @Nullable RefusedForm refused,
        @Nullable Operator operator) {
    /** @param address null if it is that of the request */
    static PageContext of(HttpServletRequest request, @Nullable String address) {
        CsrfToken csrf = (CsrfToken) request.getAttribute(CsrfToken.class.getName());
        String requested = UriComponentsBuilder.fromPath(request.getRequestURI())
                .query(request.getQueryString())
                .replaceQueryParam(FlashMessage.PARAMETER)
                .build()
                .toUriString();
        return new PageContext(
                address == null ? requested : address,
                csrf.getToken(),
                UUID.randomUUID().toString(),
                FlashMessage.of(request),
                RefusedForm.of(request),
                Callers.loggedIn(request).orElse(null));
    }

    /** Whether the operator may use the routes that need this role. */
    boolean may(Role needed) {
        return operator != null && operator.role().includes(needed);
    }

    String path() {
        return address.replaceFirst("\\?.*", "");
    }

    /** The page's form that is sent to this path. */
    FormView form(String action) {
        return new FormView(this, action, refused != null && refused.action().equals(action) ? refused : null);
    }

    /** The {@code aria-current} of a section's link. */
    @Nullable
    String current(String section) {
        boolean here = section.equals(ConsoleSecurity.HOME)
                ? path().replaceFirst("/$", "").equals(section)
                : path().startsWith(section);
        return here ? "page" : null;
    }
}
