package dev.payonce.api.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.api.http.Form;
import dev.payonce.api.http.NeedsNoLogin;
import dev.payonce.api.http.Problems;
import dev.payonce.api.http.Reply;
import dev.payonce.api.logins.SignOnAttempt;
import dev.payonce.api.logins.SingleSignOn;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

/** The two steps of single sign-on: to the identity provider, and back. */
@Controller
record SignOnPages(SingleSignOn singleSignOn, LoginRepository logins, LoginPage loginPage) {
    private static final String START = ConsoleSecurity.HOME + "/sso";
    private static final String CALLBACK = START + "/callback";
    private static final SecretCookie COOKIE = new SecretCookie("payonce_sso", START);
    private static final Duration TIME_TO_LOG_IN = Duration.ofMinutes(30);

    /** The page travels in the state, whose length providers limit. A longer address loses its query. */
    private static final int MAX_NEXT_PAGE = 300;

    /** Pages link to it, because their content security policy lets no form lead to another site. */
    static String link(String next) {
        return START + "?next=" + URLEncoder.encode(next, UTF_8);
    }

    @GetMapping(START)
    @NeedsNoLogin
    Reply start(Form query) {
        requireOn();
        String asked = LoginForm.safePath(query.raw("next"));
        String next = asked.length() > MAX_NEXT_PAGE ? asked.replaceFirst("\\?.*", "") : asked;
        return (request, response) -> {
            String secret = COOKIE.read(request).orElseGet(SecretCookie::newSecret);
            try {
                String url = singleSignOn.loginUrl(SignOnAttempt.begin(secret, next, redirectUri(request)));
                COOKIE.set(secret, TIME_TO_LOG_IN, request, response);
                ConsoleSecurity.redirect(response, url);
            } catch (SingleSignOn.RefusedException e) {
                refuse(next, HttpStatus.SERVICE_UNAVAILABLE, e.getMessage()).send(request, response);
            }
        };
    }

    @GetMapping(CALLBACK)
    @NeedsNoLogin
    Reply finish(Form query) {
        requireOn();
        String state = requireNonNullElse(query.raw("state"), "");
        String code = requireNonNullElse(query.raw("code"), "");
        return (request, response) -> {
            Optional<SignOnAttempt> attempt =
                    COOKIE.read(request).flatMap(secret -> SignOnAttempt.resume(secret, state, redirectUri(request)));
            Reply reply = attempt.map(begun -> logIn(begun, code))
                    .orElseGet(() -> refuse(
                            ConsoleSecurity.HOME,
                            HttpStatus.FORBIDDEN,
                            "That login took too long, or began in another browser. Try again."));
            reply.send(request, response);
        };
    }

    private Reply logIn(SignOnAttempt attempt, String code) {
        String next = LoginForm.safePath(attempt.nextPage());
        if (code.isBlank()) {
            return refuse(next, HttpStatus.FORBIDDEN, "The identity provider did not let you in.");
        }
        try {
            var operator = singleSignOn.finish(attempt, code);
            return (request, response) -> {
                logins.logIn(operator, "single sign-on", request, response);
                ConsoleSecurity.redirect(response, next);
            };
        } catch (SingleSignOn.RefusedException e) {
            return refuse(next, HttpStatus.FORBIDDEN, e.getMessage());
        }
    }

    private Reply refuse(String next, HttpStatus status, @Nullable String reason) {
        return loginPage.refuse(LoginForm.leadingTo(next), Problems.of(status, String.valueOf(reason)));
    }

    private void requireOn() {
        if (!singleSignOn.isOn()) {
            throw Problems.notFound("page");
        }
    }

    /** These headers can be forged, which gains nothing: the provider takes only an address that is registered with it. */
    private static String redirectUri(HttpServletRequest request) {
        String host = Optional.ofNullable(request.getHeader("X-Forwarded-Host"))
                .map(hosts -> hosts.split(",", 2)[0].strip())
                .orElseGet(() -> request.getHeader("Host"));
        return (request.isSecure() ? "https://" : "http://") + host + CALLBACK;
    }
}
