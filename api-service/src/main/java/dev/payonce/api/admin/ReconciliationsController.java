package dev.payonce.api.admin;

import static java.util.Objects.requireNonNull;
import static org.springframework.http.HttpStatus.ACCEPTED;
import static org.springframework.http.HttpStatus.OK;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.payonce.api.http.Fields;
import dev.payonce.api.http.Json;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Query;
import dev.payonce.api.http.Takes;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.PaymentView;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.reconciliation.Finding;
import dev.payonce.core.reconciliation.Reconciliations;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Holding our books against the gateway's, for operators: a range of time, or one payment. */
@RestController
@RequestMapping("/admin/v1")
record ReconciliationsController(Reconciliations reconciliations, Payments payments, OperatorActions controls) {
    private static final Duration WAIT_FOR_SYNC = Duration.ofSeconds(10);

    record WithFindings(
            @JsonUnwrapped Reconciliations.View run,
            List<Finding> findings,
            @Nullable String nextCursor) {}

    @PostMapping("/reconciliations")
    @Takes(body = true)
    void start(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Fields fields = Json.read(request);
        fields.require("from", "to");
        Instant from = fields.time("from");
        Instant to = fields.time("to");
        if (from != null && to != null && !to.isAfter(from)) {
            fields.refuse("to", "must be after from");
        }
        boolean repair = fields.flag("repair");
        fields.check();
        Reconciliations.View run = controls.reconcile(request, requireNonNull(from), requireNonNull(to), repair);
        response.setHeader("Location", "/admin/v1/reconciliations/" + run.id());
        Json.send(response, ACCEPTED, new WithFindings(run, List.of(), null));
    }

    @GetMapping("/reconciliations")
    @Takes(query = true)
    void latest(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Query query = new Query(request.getParameterMap());
        long after = query.after(Long.MAX_VALUE);
        int limit = query.limit();
        query.check();
        Json.send(response, OK, Page.of(reconciliations.list(after, limit), Reconciliations.View::seq));
    }

    @GetMapping("/reconciliations/{id}")
    @Takes(query = true)
    void read(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Query query = new Query(request.getParameterMap());
        long after = query.after(0);
        int limit = query.limit(Query.MAX_LIMIT);
        query.check();
        // The status is read first, so a run that is shown as finished is shown with all that it found.
        Reconciliations.View run = reconciliations.find(id).orElseThrow(() -> Problem.notFound("reconciliation"));
        Page<Finding> page = Page.of(
                reconciliations.findings(run, after, limit),
                each -> new long[] {each.seq()},
                Reconciliations.Numbered::finding);
        Json.send(response, OK, new WithFindings(run, page.data(), page.nextCursor()));
    }

    /** Answers 200 once a worker has read it, or 202 if that takes too long. */
    @PostMapping("/payments/{id}/sync")
    void sync(@PathVariable String id, HttpServletRequest request, HttpServletResponse response)
            throws IOException, InterruptedException {
        Payment payment = PaymentId.parse(id)
                .map(parsed -> payments.byId(List.of(parsed)).get(parsed))
                .orElseThrow(() -> Problem.notFound("payment"));
        boolean read = controls.sync(request, payment, WAIT_FOR_SYNC);
        Json.send(
                response,
                read ? OK : ACCEPTED,
                PaymentView.of(payments.bySeq(payment.seq()).orElseThrow()));
    }
}
