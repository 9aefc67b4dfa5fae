package dev.payonce.api.admin;

import static org.springframework.http.HttpStatus.OK;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.payonce.api.http.Body;
import dev.payonce.api.http.JsonReply;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.PaymentLists;
import dev.payonce.api.http.Problems;
import dev.payonce.api.http.Query;
import dev.payonce.core.operations.Attention;
import dev.payonce.core.operations.AuditLog;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operators.Role;
import dev.payonce.core.payments.PaymentView;
import dev.payonce.core.refunds.Refund;
import dev.payonce.core.requests.Fields;
import dev.payonce.core.restores.Restores;
import dev.payonce.core.search.SearchCriteria;
import java.io.IOException;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** The payments of all accounts, what needs attention, restores and the audit log, for operators. */
@Controller
@RequestMapping("/admin/v1")
record OperationsController(
        PaymentLists lists, Attention attention, Restores restores, AuditLog audit, OperatorActions actions) {
    record PaymentWithOwner(@JsonUnwrapped PaymentView payment, String accountId, String apiKeyId) {}

    @GetMapping("/payments")
    @NeedsRole(Role.VIEWER)
    Page<PaymentWithOwner> payments(Query query) {
        String accountId = query.text("account_id");
        String apiKeyId = query.text("api_key_id");
        return lists.page(query, filter -> new SearchCriteria(filter, null, accountId, apiKeyId))
                .map(each -> new PaymentWithOwner(PaymentView.of(each.payment()), each.accountId(), each.apiKeyId()));
    }

    @GetMapping("/attention")
    @NeedsRole(Role.VIEWER)
    Attention.Report needsAttention() {
        return attention.report();
    }

    @PostMapping("/findings/{id}/resolve")
    @NeedsRole(Role.FINANCE)
    JsonReply resolve(Actor actor, @PathVariable String id, Body body) throws IOException {
        Fields fields = body.fieldsIfAny();
        String note = fields.text("note", OperatorActions.MAX_REASON);
        fields.check();
        if (!actions.resolveFinding(actor, id, note)) {
            throw Problems.notFound("open finding");
        }
        return new JsonReply(OK, Map.of("id", id, "resolved", true));
    }

    @PostMapping("/refunds/{id}/resend")
    @NeedsRole(Role.ADMIN)
    Refund.View resend(Actor actor, @PathVariable String id) {
        return actions.resend(actor, id).view();
    }

    @GetMapping("/restores")
    @NeedsRole(Role.VIEWER)
    Page<Restores.View> listRestores(Query query) {
        return query.newestFirst(restores::list, Restores.View::seq);
    }

    @PostMapping("/restores/{id}/release")
    @NeedsRole(Role.ADMIN)
    Restores.View release(Actor actor, @PathVariable String id) {
        return actions.release(actor, id);
    }

    @GetMapping("/audit")
    @NeedsRole(Role.VIEWER)
    Page<AuditLog.Entry> auditLog(Query query) {
        String subject = query.text("subject");
        return query.newestFirst((after, limit) -> audit.list(subject, after, limit), AuditLog.Entry::seq);
    }
}
