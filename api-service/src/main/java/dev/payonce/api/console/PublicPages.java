package dev.payonce.api.console;

import dev.payonce.api.http.NeedsNoLogin;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.api.http.Problems;
import dev.payonce.core.operators.Role;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.http.MediaType;
import org.springframework.http.MediaTypeFactory;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;

/** The files that pages load, and the answer to an unknown path. */
@Controller
@RequestMapping("/console")
final class PublicPages {
    @GetMapping("/assets/{name:console\\.css|console\\.js|icon\\.svg}")
    @NeedsNoLogin
    ResponseEntity<Resource> asset(@PathVariable String name) {
        return ResponseEntity.ok()
                .contentType(MediaTypeFactory.getMediaType(name).orElse(MediaType.TEXT_PLAIN))
                .body(new ClassPathResource("console/" + name));
    }

    @RequestMapping("/**")
    @NeedsRole(Role.VIEWER)
    @SuppressWarnings("DoNotCallSuggester") // Only Spring calls it.
    void notFound() {
        throw Problems.notFound("page");
    }
}
