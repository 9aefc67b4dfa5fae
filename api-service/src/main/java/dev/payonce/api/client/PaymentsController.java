package dev.payonce.api.client;

import static org.springframework.http.HttpStatus.OK;

import dev.payonce.api.http.Admission;
import dev.payonce.api.http.Fields;
import dev.payonce.api.http.IdempotencyKey;
import dev.payonce.api.http.Json;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Query;
import dev.payonce.api.http.Takes;
import dev.payonce.api.http.Waiters;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.Intake;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentActions;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.PaymentRequest;
import dev.payonce.core.payments.PaymentView;
import dev.payonce.core.payments.Submission;
import dev.payonce.core.search.PaymentSearch;
import dev.payonce.core.search.SearchCriteria;
import io.opentelemetry.api.trace.Span;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Payments, for clients. */
@RestController
@RequestMapping("/v1/payments")
record PaymentsController(
        Lookup lookup,
        StoredKeys keys,
        Intake intake,
        PaymentActions actions,
        Waiters<PaymentId, Payment> waiters,
        Admission admission,
        PaymentSearch search) {
    @PostMapping
    @Takes(body = true)
    void create(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Caller caller = lookup.callers().of(request);
        IdempotencyKey key = IdempotencyKey.of(request);
        PaymentRequest asked = PaymentParser.parse(Json.read(request), false);
        Outcome outcome = Outcome.of(intake.accept(Submission.of(caller, keys.ofPayment(caller, key), asked, false)));
        if (outcome.replayed()) {
            response.setHeader(IdempotencyKey.REPLAYED, "true");
        }
        sendAwaited(outcome.payment(), request, response);
    }

    @GetMapping("/{id}")
    void read(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        send(response, OK, waiters.await(lookup.find(id, request), request));
    }

    @GetMapping
    @Takes(query = true)
    void list(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Caller caller = lookup.callers().of(request);
        PaymentQuery query = PaymentQuery.of(new Query(request.getParameterMap()));
        try (var _ = admission.toList()) {
            PaymentSearch.Results found = query.page(search, filter -> SearchCriteria.of(caller, filter));
            Json.send(response, OK, Page.of(found, owned -> PaymentView.of(owned.payment())));
        }
    }

    @PatchMapping("/{id}")
    @Takes(body = true)
    void update(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Payment payment = lookup.find(id, request);
        Fields fields = Json.read(request);
        fields.require("metadata");
        Map<String, String> metadata = fields.pairs("metadata", PaymentParser.MAX_METADATA_PAIRS);
        fields.check();
        send(response, OK, actions.replaceMetadata(payment, metadata, IfMatch.of(request)));
    }

    @PostMapping("/{id}/capture")
    @Takes(body = true)
    void capture(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Payment payment = lookup.find(id, request);
        Fields fields = Json.readIfAny(request);
        Long amount = fields.part();
        fields.check();
        sendAwaited(actions.capture(payment, amount), request, response);
    }

    @PostMapping("/{id}/cancel")
    void cancel(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        sendAwaited(actions.cancel(lookup.find(id, request)), request, response);
    }

    private void sendAwaited(Payment changed, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        Payment payment = waiters.await(changed, request);
        String id = payment.id().toString();
        Span.current().setAttribute("payment_id", id);
        response.setHeader("Location", "/v1/payments/" + id);
        send(response, Outcome.status(payment), payment);
    }

    private static void send(HttpServletResponse response, HttpStatus status, Payment payment) throws IOException {
        response.setHeader("ETag", "\"" + payment.version() + "\"");
        Json.send(response, status, PaymentView.of(payment));
    }
}
