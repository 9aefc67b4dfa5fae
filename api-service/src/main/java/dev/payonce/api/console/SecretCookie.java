package dev.payonce.api.console;

import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import org.springframework.http.ResponseCookie;
import org.springframework.security.crypto.keygen.BytesKeyGenerator;
import org.springframework.security.crypto.keygen.KeyGenerators;
import org.springframework.web.util.WebUtils;

/** A cookie that holds a random secret, which no script can read. */
record SecretCookie(String name, String path) {
    private static final BytesKeyGenerator SECRETS = KeyGenerators.secureRandom(32);

    static String newSecret() {
        return HexFormat.of().formatHex(SECRETS.generateKey());
    }

    Optional<String> read(HttpServletRequest request) {
        return Optional.ofNullable(WebUtils.getCookie(request, name))
                .map(Cookie::getValue)
                .filter(value -> value.matches("\\p{XDigit}{64}"));
    }

    /** Lax and not Strict, or the browser would leave it out when the identity provider sends it back. */
    void set(String secret, Duration life, HttpServletRequest request, HttpServletResponse response) {
        response.addHeader(
                "Set-Cookie",
                ResponseCookie.from(name, secret)
                        .path(path)
                        .maxAge(life)
                        .httpOnly(true)
                        .secure(request.isSecure())
                        .sameSite("Lax")
                        .build()
                        .toString());
    }
}
