package dev.payonce.api.admin;

import static org.springframework.http.HttpStatus.OK;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.payonce.api.client.PaymentQuery;
import dev.payonce.api.http.Admission;
import dev.payonce.api.http.Fields;
import dev.payonce.api.http.Json;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Query;
import dev.payonce.api.http.Takes;
import dev.payonce.core.ResultPage;
import dev.payonce.core.operations.Attention;
import dev.payonce.core.operations.AuditLog;
import dev.payonce.core.payments.PaymentView;
import dev.payonce.core.search.OwnedPayment;
import dev.payonce.core.search.PaymentSearch;
import dev.payonce.core.search.SearchCriteria;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** What the console shows, for scripts. */
@RestController
@RequestMapping("/admin/v1")
record OperationsController(
        PaymentSearch search, Attention attention, AuditLog audit, OperatorActions controls, Admission admission) {
    record View(@JsonUnwrapped PaymentView payment, String accountId, String apiKeyId) {
        static View of(OwnedPayment owned) {
            return new View(PaymentView.of(owned.payment()), owned.accountId(), owned.apiKeyId());
        }
    }

    @GetMapping("/payments")
    @Takes(query = true)
    void payments(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Query query = new Query(request.getParameterMap());
        String accountId = query.text("account_id");
        String apiKeyId = query.text("api_key_id");
        PaymentQuery asked = PaymentQuery.of(query);
        try (var _ = admission.toList()) {
            PaymentSearch.Results found =
                    asked.page(search, filter -> new SearchCriteria(filter, null, accountId, apiKeyId));
            Json.send(response, OK, Page.of(found, View::of));
        }
    }

    @GetMapping("/attention")
    void needsAttention(HttpServletResponse response) throws IOException {
        Json.send(response, OK, attention.report());
    }

    @PostMapping("/findings/{id}/resolve")
    @Takes(body = true)
    void resolve(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Fields fields = Json.readIfAny(request);
        String note = fields.text("note", OperatorActions.MAX_REASON);
        fields.check();
        controls.resolveFinding(request, id, note);
        Json.send(response, OK, Map.of("id", id, "resolved", true));
    }

    @PostMapping("/refunds/{id}/resend")
    void resend(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Json.send(response, OK, controls.resend(request, id).view());
    }

    @GetMapping("/audit")
    @Takes(query = true)
    void auditLog(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Query query = new Query(request.getParameterMap());
        String subject = query.text("subject");
        long after = query.after(Long.MAX_VALUE);
        int limit = query.limit();
        query.check();
        ResultPage<AuditLog.Entry> found = audit.list(subject, after, limit);
        Json.send(response, OK, Page.of(found, AuditLog.Entry::seq));
    }
}
