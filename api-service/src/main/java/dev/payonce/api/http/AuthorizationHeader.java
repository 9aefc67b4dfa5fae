package dev.payonce.api.http;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Optional;

/** The Authorization header. */
public final class AuthorizationHeader {
    private AuthorizationHeader() {}

    public static Optional<String> credentials(HttpServletRequest request, String scheme) {
        return Optional.ofNullable(request.getHeader("Authorization"))
                .filter(header -> header.regionMatches(true, 0, scheme + " ", 0, scheme.length() + 1))
                .map(header -> header.substring(scheme.length()).strip());
    }
}
