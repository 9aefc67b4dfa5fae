package dev.payonce.api.admin;

import static java.util.Objects.requireNonNull;
import static org.springframework.http.HttpStatus.ACCEPTED;
import static org.springframework.http.HttpStatus.OK;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.payonce.api.http.Body;
import dev.payonce.api.http.JsonReply;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Problems;
import dev.payonce.api.http.Query;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operations.Syncs;
import dev.payonce.core.operators.Role;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentView;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.reconciliation.Reconciliations;
import dev.payonce.core.requests.Fields;
import dev.payonce.core.search.OwnedPayment;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** Compares our records with the gateway's, for a range of time or for one payment. */
@Controller
@RequestMapping("/admin/v1")
record ReconciliationsController(Reconciliations reconciliations, Payments payments, OperatorActions actions) {
    private static final Duration WAIT_FOR_SYNC = Duration.ofSeconds(10);

    record WithFindings(
            @JsonUnwrapped Reconciliations.View run,
            List<Reconciliations.Numbered> findings,
            @Nullable String nextCursor) {}

    record Synced(@JsonUnwrapped PaymentView payment, String sync) {}

    @PostMapping("/reconciliations")
    @NeedsRole(Role.ADMIN)
    JsonReply start(Actor actor, Body body) throws IOException {
        Fields fields = body.fields();
        fields.require("from", "to");
        Instant from = fields.time("from");
        Instant to = fields.time("to");
        if (from != null && to != null && !to.isAfter(from)) {
            fields.refuse("to", "must be after from");
        }
        boolean repair = fields.flag("repair");
        fields.check();
        Reconciliations.View run = actions.reconcile(actor, requireNonNull(from), requireNonNull(to), repair);
        return new JsonReply(ACCEPTED, new WithFindings(run, List.of(), null))
                .location("/admin/v1/reconciliations/" + run.id());
    }

    @GetMapping("/reconciliations")
    @NeedsRole(Role.VIEWER)
    Page<Reconciliations.View> list(Query query) {
        return query.newestFirst(reconciliations::list, Reconciliations.View::seq);
    }

    @GetMapping("/reconciliations/{id}")
    @NeedsRole(Role.VIEWER)
    WithFindings read(@PathVariable String id, Query query) {
        long after = query.after(0);
        int limit = query.limit(Query.MAX_LIMIT);
        query.check();
        // The status is read first, so a run that is shown as finished is shown with all that it found.
        Reconciliations.View run = reconciliations.find(id).orElseThrow(() -> Problems.notFound("reconciliation"));
        var page = Page.of(reconciliations.findings(run, after, limit), Reconciliations.Numbered::seq);
        return new WithFindings(run, page.data(), page.nextCursor());
    }

    /** Answers 200 once a worker has read the payment from the gateway, or 202 if that takes too long. */
    @PostMapping("/payments/{id}/sync")
    @NeedsRole(Role.SUPPORT)
    JsonReply sync(Actor actor, OwnedPayment owned) {
        Syncs.Result result = actions.sync(actor, owned.payment(), WAIT_FOR_SYNC);
        Payment payment = payments.bySeq(owned.payment().seq()).orElseThrow();
        return new JsonReply(result.isFinal() ? OK : ACCEPTED, new Synced(PaymentView.of(payment), result.label()));
    }
}
