package dev.payonce.api.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.api.http.Reply;
import dev.payonce.core.operators.Role;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.security.web.csrf.CsrfToken;

/** A template of {@code src/main/jte} and its values. The build compiles the templates into this package. */
record HtmlPage(String template, Map<String, Object> values) implements Reply {
    private static final TemplateEngine TEMPLATES = TemplateEngine.createPrecompiled(
            null, ContentType.Html, HtmlPage.class.getClassLoader(), HtmlPage.class.getPackageName());

    /** Gives the template a {@code context} besides its values. */
    @Override
    public void send(HttpServletRequest request, HttpServletResponse response) throws IOException {
        CsrfToken csrf = (CsrfToken) request.getAttribute(CsrfToken.class.getName());
        Map<String, Object> all = new HashMap<>(values);
        all.put("context", new PageContext(request.getRequestURI(), csrf.getToken(), FlashMessage.of(request), Role.ADMIN));
        new HtmlPage(template, all).write(response);
    }

    void write(HttpServletResponse response) throws IOException {
        StringOutput html = new StringOutput();
        TEMPLATES.render(template + ".jte", values, html);
        byte[] bytes = html.toString().getBytes(UTF_8);
        response.setContentType("text/html;charset=utf-8");
        response.setContentLength(bytes.length);
        response.getOutputStream().write(bytes);
    }

    /** The parts of a request that every template needs. */
    record PageContext(String path, String csrf, @Nullable FlashMessage flash, Role role) {
        /** Whether the operator may use the routes that need this role. */
        boolean may(Role needed) {
            return role.includes(needed);
        }

        /** The {@code aria-current} of a section's link. */
        @Nullable
        String current(String section) {
            boolean here = section.equals(ConsoleSecurity.HOME)
                    ? path.replaceFirst("/$", "").equals(section)
                    : path.startsWith(section);
            return here ? "page" : null;
        }
    }
}
