package dev.payonce.api.console;

import dev.payonce.api.http.NeedsRole;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Query;
import dev.payonce.core.operations.AuditLog;
import dev.payonce.core.operators.Role;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

/** The page of the audit log. */
@Controller
record AuditPage(AuditLog audit) {
    private static final int PAGE_SIZE = 50;

    @GetMapping("/console/audit")
    @NeedsRole(Role.VIEWER)
    HtmlPage show(Query query) {
        var found = audit.list(null, query.after(Long.MAX_VALUE), PAGE_SIZE);
        return new HtmlPage("audit", Map.of("page", Page.of(found, AuditLog.Entry::seq)));
    }
}
