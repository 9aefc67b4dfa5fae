package dev.payonce.api.console;

import dev.payonce.api.http.Page;
import dev.payonce.core.ResultPage;
import dev.payonce.core.operations.AuditLog;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** What operators have done. */
@RestController
record AuditPage(Pages pages, AuditLog audit) {
    private static final int PAGE = 50;

    @GetMapping("/console/audit")
    void show(HttpServletRequest request, HttpServletResponse response) throws IOException {
        long after = new Form(request).query().after(Long.MAX_VALUE);
        ResultPage<AuditLog.Entry> found = audit.list(null, after, PAGE);
        pages.show("audit", Map.of("page", Page.of(found, AuditLog.Entry::seq)), request, response);
    }
}
