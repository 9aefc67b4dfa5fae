package dev.payonce.api.console;

import static java.util.Objects.requireNonNullElse;

import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the login page keeps from one try to the next.
 *
 * @param next the page to go on to
 * @param unsentTo where a form was posted after its session had ended, or null. It is shown again after the login
 * @param unsentFields the fields of that form
 */
record LoginForm(String user, String next, @Nullable String unsentTo, List<Map.Entry<String, String>> unsentFields) {
    static final String UNSENT_TO = "_unsent_to";

    private static final Set<String> OWN_FIELDS = Set.of("username", "next", "_csrf", UNSENT_TO);

    static LoginForm leadingTo(@Nullable String next) {
        return new LoginForm("", safePath(next), null, List.of());
    }

    /** The login form, as it was posted. */
    static LoginForm posted(HttpServletRequest request) {
        String unsentTo = request.getParameter(UNSENT_TO);
        return new LoginForm(
                requireNonNullElse(request.getParameter("username"), ""),
                safePath(request.getParameter("next")),
                unsentTo == null ? null : safePath(unsentTo),
                unsentTo == null ? List.of() : otherFields(request));
    }

    /** For any other form, which could not be taken without a login. */
    static LoginForm keeping(HttpServletRequest request) {
        return new LoginForm(
                "", safePath(request.getParameter("_page")), safePath(request.getRequestURI()), otherFields(request));
    }

    /** A login may redirect only to a page of the console. */
    static String safePath(@Nullable String path) {
        return path != null && ConsoleSecurity.PAGE.matcher(path).matches() ? path : ConsoleSecurity.HOME;
    }

    private static List<Map.Entry<String, String>> otherFields(HttpServletRequest request) {
        return request.getParameterMap().entrySet().stream()
                .filter(field ->
                        !OWN_FIELDS.contains(field.getKey()) && !field.getKey().endsWith("password"))
                .flatMap(field -> Stream.of(field.getValue()).map(value -> Map.entry(field.getKey(), value)))
                .toList();
    }
}
