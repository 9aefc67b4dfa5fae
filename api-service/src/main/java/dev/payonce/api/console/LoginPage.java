package dev.payonce.api.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.api.http.Callers;
import dev.payonce.api.http.Form;
import dev.payonce.api.http.NeedsNoLogin;
import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Problems;
import dev.payonce.api.http.Reply;
import dev.payonce.api.logins.SingleSignOn;
import dev.payonce.core.operators.Operator;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URLEncoder;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;

/** Logging in with a password, and logging out. */
@Controller
record LoginPage(Callers callers, LoginRepository logins, SingleSignOn singleSignOn) {
    static final String PATH = ConsoleSecurity.HOME + "/login";

    /** Somebody who has logged in meanwhile, in another tab, goes straight on. */
    @GetMapping(PATH)
    @NeedsNoLogin
    Reply show(Form query) {
        LoginForm form = LoginForm.leadingTo(query.raw("next"));
        return (request, response) -> {
            if (Callers.loggedIn(request).isPresent()) {
                ConsoleSecurity.redirect(response, form.next());
            } else {
                page(form, "").send(request, response);
            }
        };
    }

    @PostMapping(PATH)
    @NeedsNoLogin
    @SafeToRepeat
    Reply logIn(Form fields) {
        return (request, response) -> {
            LoginForm form = LoginForm.posted(request);
            Operator operator;
            try {
                operator = callers.byPassword(form.user(), requireNonNullElse(fields.raw("password"), ""), request)
                        .orElseThrow(() -> Problems.of(HttpStatus.UNAUTHORIZED, "The user or the password is wrong."));
            } catch (Problem problem) {
                refuse(form, problem).send(request, response);
                return;
            }
            logins.logIn(operator, "password", request, response);
            ConsoleSecurity.redirect(response, requireNonNullElse(form.unsentTo(), form.next()));
            if (form.unsentTo() != null) {
                // With this status, the browser posts the same fields again, and UnsentFormGuard has them shown.
                response.setStatus(HttpStatus.TEMPORARY_REDIRECT.value());
            }
        };
    }

    @PostMapping(ConsoleSecurity.HOME + "/logout")
    @NeedsNoLogin
    Reply logOut() {
        return (request, response) -> {
            logins.logOut(request, response);
            ConsoleSecurity.redirect(response, PATH);
        };
    }

    /** The answer to a request that needs a login and has none. A form that was posted is kept. */
    Reply askForLogin(HttpServletRequest request) {
        if (request.getMethod().equals("POST")) {
            String why = "Your login has ended, so nothing was done. Log in to get back to what you entered.";
            return refuse(LoginForm.keeping(request), Problems.of(HttpStatus.UNAUTHORIZED, why));
        }
        String query = request.getQueryString() == null ? "" : "?" + request.getQueryString();
        String next = URLEncoder.encode(LoginForm.safePath(request.getRequestURI() + query), UTF_8);
        return (_, response) -> ConsoleSecurity.redirect(response, PATH + "?next=" + next);
    }

    /**
     * The answer to a form whose CSRF token is not that of the cookie, as when the browser has dropped its cookies. The
     * form is kept only if the browser says that it came from the console, or another site could have it sent.
     */
    Reply withoutCsrfToken(HttpServletRequest request) {
        boolean fromConsole = "same-origin".equals(request.getHeader("Sec-Fetch-Site"))
                || String.valueOf(request.getHeader("Origin")).endsWith("://" + request.getHeader("Host"));
        if (request.getRequestURI().equals(PATH)) {
            return refuse(
                    fromConsole ? LoginForm.posted(request) : LoginForm.leadingTo(null),
                    Problems.of(HttpStatus.FORBIDDEN, "That form was out of date. Log in again."));
        }
        if (fromConsole && !logins.containsContext(request)) {
            return askForLogin(request);
        }
        throw Problems.of(HttpStatus.FORBIDDEN, "This form is out of date, so nothing was done. Load its page again.");
    }

    /** The login page, with the problem's status and reason. */
    Reply refuse(LoginForm form, Problem problem) {
        return (request, response) -> {
            problem.headers().forEach(response::setHeader);
            response.setStatus(problem.body().status());
            page(form, problem.body().detail()).send(request, response);
        };
    }

    private HtmlPage page(LoginForm form, String reason) {
        return new HtmlPage("login", Map.of("form", form, "reason", reason, "singleSignOn", singleSignOn.isOn()));
    }
}
