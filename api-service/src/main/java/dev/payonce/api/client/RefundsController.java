package dev.payonce.api.client;

import static org.springframework.http.HttpStatus.ACCEPTED;
import static org.springframework.http.HttpStatus.OK;

import dev.payonce.api.http.Admission;
import dev.payonce.api.http.Fields;
import dev.payonce.api.http.IdempotencyKey;
import dev.payonce.api.http.Json;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Query;
import dev.payonce.api.http.Takes;
import dev.payonce.api.http.Waiters;
import dev.payonce.core.ListPosition;
import dev.payonce.core.ResultPage;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.refunds.Refund;
import dev.payonce.core.refunds.RefundId;
import dev.payonce.core.refunds.RefundIntake;
import dev.payonce.core.refunds.RefundRequest;
import dev.payonce.core.refunds.Refunds;
import dev.payonce.platform.db.ReadReplica;
import dev.payonce.platform.telemetry.Traces;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Refunds, for clients. */
@RestController
record RefundsController(
        Lookup lookup,
        StoredKeys keys,
        RefundIntake intake,
        Refunds refunds,
        Waiters<RefundId, Refund> waiters,
        Admission admission,
        ReadReplica replica) {
    private static final int MAX_REASON = 255;

    @PostMapping("/v1/payments/{id}/refunds")
    @Takes(body = true)
    void create(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Payment payment = lookup.find(id, request);
        Caller caller = lookup.callers().of(request);
        String key = keys.ofRefund(caller, IdempotencyKey.of(request));
        Fields fields = Json.readIfAny(request);
        RefundRequest asked = new RefundRequest(
                caller, payment, key, fields.part(), fields.text("reason", MAX_REASON), Traces.current());
        fields.check();
        RefundIntake.Accepted accepted = intake.accept(asked);
        if (accepted.replayed()) {
            response.setHeader(IdempotencyKey.REPLAYED, "true");
        }
        Refund refund = waiters.await(accepted.refund(), request);
        response.setHeader("Location", "/v1/refunds/" + refund.id());
        send(response, refund.hasOutcome() ? OK : ACCEPTED, refund);
    }

    @GetMapping("/v1/refunds/{id}")
    void read(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Caller caller = lookup.callers().of(request);
        Refund refund = RefundId.parse(id)
                .flatMap(parsed -> refunds.find(caller, parsed))
                .orElseThrow(() -> Problem.notFound("refund"));
        send(response, OK, waiters.await(refund, request));
    }

    @GetMapping("/v1/refunds")
    @Takes(query = true)
    void ofAccount(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Caller caller = lookup.callers().of(request);
        list((after, limit) -> refunds.ofAccount(replica, caller, after, limit), request, response);
    }

    @GetMapping("/v1/payments/{id}/refunds")
    @Takes(query = true)
    void ofPayment(@PathVariable String id, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        Payment payment = lookup.find(id, request);
        list((after, limit) -> refunds.ofPayment(payment, after, limit), request, response);
    }

    private void list(
            BiFunction<@Nullable ListPosition, Integer, ResultPage<Refund>> page,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        Query query = new Query(request.getParameterMap());
        ListPosition after = query.position();
        int limit = query.limit();
        query.check();
        try (var _ = admission.toList()) {
            ResultPage<Refund> found = page.apply(after, limit);
            Json.send(
                    response,
                    OK,
                    Page.of(found, refund -> Page.position(refund.createdAt(), refund.seq()), Refund::view));
        }
    }

    private static void send(HttpServletResponse response, HttpStatus status, Refund refund) throws IOException {
        response.setHeader("ETag", "\"" + refund.version() + "\"");
        Json.send(response, status, refund.view());
    }
}
