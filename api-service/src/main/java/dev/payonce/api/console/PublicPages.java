package dev.payonce.api.console;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.api.http.Problem;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.http.MediaType;
import org.springframework.http.MediaTypeFactory;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The login page, the files that pages load, and the answer to a path that leads nowhere. */
@RestController
@RequestMapping("/console")
record PublicPages(Pages pages) {
    @GetMapping("/login")
    void login(HttpServletRequest request, HttpServletResponse response) throws IOException {
        pages.show(
                "login",
                Map.of(
                        "wrong", "wrong".equals(request.getParameter("why")),
                        "next", requireNonNullElse(request.getParameter("next"), ConsoleSecurity.HOME)),
                request,
                response);
    }

    @GetMapping("/assets/{name:console\\.css|console\\.js|icon\\.svg}")
    ResponseEntity<Resource> asset(@PathVariable String name) {
        return ResponseEntity.ok()
                .contentType(MediaTypeFactory.getMediaType(name).orElse(MediaType.TEXT_PLAIN))
                .body(new ClassPathResource("console/" + name));
    }

    @RequestMapping("/**")
    @SuppressWarnings("DoNotCallSuggester") // Only Spring calls it.
    void nowhere() {
        throw Problem.notFound("page");
    }
}
