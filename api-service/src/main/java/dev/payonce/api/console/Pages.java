package dev.payonce.api.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.stereotype.Component;

/** Renders the templates of {@code src/main/jte}, which the build has compiled into this package. */
@Component
final class Pages {
    private final TemplateEngine templates = TemplateEngine.createPrecompiled(
            null, ContentType.Html, Pages.class.getClassLoader(), Pages.class.getPackageName());

    /** Gives the template its values, and a {@code visit}. */
    void show(String template, Map<String, Object> values, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        CsrfToken csrf = (CsrfToken) request.getAttribute(CsrfToken.class.getName());
        Map<String, Object> all = new HashMap<>(values);
        all.put("visit", new PageContext(request.getRequestURI(), csrf.getToken(), Notice.of(request)));
        send(template, all, response);
    }

    void send(String template, Map<String, Object> values, HttpServletResponse response) throws IOException {
        StringOutput html = new StringOutput();
        templates.render(template + ".jte", values, html);
        byte[] bytes = html.toString().getBytes(UTF_8);
        response.setContentType("text/html;charset=utf-8");
        response.setContentLength(bytes.length);
        response.getOutputStream().write(bytes);
    }
}
