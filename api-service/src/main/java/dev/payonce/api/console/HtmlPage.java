package dev.payonce.api.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.api.http.Reply;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A template of {@code src/main/jte} and its values. The build compiles the templates into this package.
 *
 * @param address where a GET shows this page, if that is not where it was asked for
 */
record HtmlPage(
        String template,
        Map<String, Object> values,
        @Nullable String address) implements Reply {
    private static final TemplateEngine TEMPLATES = TemplateEngine.createPrecompiled(
            null, ContentType.Html, HtmlPage.class.getClassLoader(), HtmlPage.class.getPackageName());

    HtmlPage(String template, Map<String, Object> values) {
        this(template, values, null);
    }

    /** Gives the template a {@code context} besides its values. */
    @Override
    public void send(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Map<String, Object> all = new HashMap<>(values);
        all.put("context", PageContext.of(request, address));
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
}
