package dev.payonce.api.http;

import dev.payonce.core.operators.Role;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

/** The specifications of both APIs, and a page to try the client API that loads nothing from elsewhere. */
@Controller
final class DocsController {
    @GetMapping("/openapi.json")
    @NeedsNoLogin
    ResponseEntity<Resource> specification() {
        return file("openapi.json", MediaType.APPLICATION_JSON);
    }

    @GetMapping("/admin/openapi.json")
    @NeedsRole(Role.VIEWER)
    ResponseEntity<Resource> adminSpecification() {
        return file("admin-openapi.json", MediaType.APPLICATION_JSON);
    }

    @GetMapping({"/docs", "/docs/"})
    @NeedsNoLogin
    ResponseEntity<Resource> page() {
        return file("docs.html", MediaType.TEXT_HTML);
    }

    private static ResponseEntity<Resource> file(String name, MediaType type) {
        return ResponseEntity.ok().contentType(type).body(new ClassPathResource(name));
    }
}
