package dev.payonce.api.access;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Optional;

/** The Authorization header. */
final class Authorization {
    private Authorization() {}

    static Optional<String> credentials(HttpServletRequest request, String scheme) {
        return Optional.ofNullable(request.getHeader("Authorization"))
                .filter(header -> header.regionMatches(true, 0, scheme + " ", 0, scheme.length() + 1))
                .map(header -> header.substring(scheme.length()).strip());
    }
}
