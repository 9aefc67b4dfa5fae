package dev.payonce.api.client;

import static java.util.Objects.requireNonNull;
import static org.springframework.http.HttpStatus.ACCEPTED;
import static org.springframework.http.HttpStatus.OK;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.payonce.api.http.Body;
import dev.payonce.api.http.JsonReply;
import dev.payonce.api.http.NeedsScope;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.PaymentLists;
import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Problems;
import dev.payonce.api.http.Query;
import dev.payonce.api.http.RequestHeaders.IfMatch;
import dev.payonce.api.http.RequestHeaders.PreferWait;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.accounts.Scope;
import dev.payonce.core.accounts.ValidKey;
import dev.payonce.core.payments.Acceptance;
import dev.payonce.core.payments.Intake;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.PaymentRequest;
import dev.payonce.core.payments.PaymentView;
import dev.payonce.core.payments.Submission;
import dev.payonce.core.payments.store.PaymentActions;
import dev.payonce.core.requests.BulkIntake;
import dev.payonce.core.requests.Fields;
import dev.payonce.core.requests.IdempotencyKey;
import dev.payonce.core.requests.KeySpellings;
import dev.payonce.core.requests.OptionCheck;
import dev.payonce.core.requests.PaymentParser;
import dev.payonce.core.search.SearchCriteria;
import io.opentelemetry.api.trace.Span;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import tools.jackson.databind.JsonNode;

/** Payments, for clients. */
@Controller
@RequestMapping("/v1/payments")
record PaymentsController(
        PaymentParser parser,
        KeySpellings spellings,
        OptionCheck options,
        Intake intake,
        BulkIntake bulkIntake,
        PaymentActions actions,
        OutcomePoller<PaymentId, Payment> poller,
        PaymentLists lists) {
    private static final int MAX_BULK_ITEMS = 1000;

    record BulkAnswers(List<BulkAnswer> results) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record BulkAnswer(
            int status, boolean replayed, @Nullable PaymentView payment, Problem.@Nullable View error) {}

    @PostMapping
    @NeedsScope(Scope.CHARGE)
    JsonReply create(Caller caller, IdempotencyKey key, Body body, PreferWait wait) throws IOException {
        PaymentRequest request = parser.parse(body.fields(), false);
        Submission submission = Submission.of(caller, spellings.ofPayment(caller, key), request, false);
        options.check(submission);
        Acceptance acceptance = intake.accept(submission);
        return awaitOutcome(paymentOf(acceptance), wait, PaymentView::of)
                .replayed(acceptance instanceof Acceptance.Replayed);
    }

    /** Each payment gets the answer that it would get alone. */
    @PostMapping("/bulk")
    @NeedsScope(Scope.CHARGE)
    BulkAnswers createInBulk(Caller caller, Body body) throws IOException {
        Fields fields = body.bulkFields();
        fields.require("payments");
        List<JsonNode> items = fields.array("payments", MAX_BULK_ITEMS);
        fields.check();
        return new BulkAnswers(bulkIntake.accept(caller, requireNonNull(items)).stream()
                .map(PaymentsController::bulkAnswer)
                .toList());
    }

    @GetMapping("/{id}")
    @NeedsScope(Scope.READ)
    JsonReply read(Payment payment, PreferWait wait) {
        return ok(poller.await(payment, wait), PaymentView::of);
    }

    @GetMapping
    @NeedsScope(Scope.READ)
    Page<PaymentView> list(Caller caller, Query query) {
        return lists.page(query, filter -> SearchCriteria.of(caller, filter))
                .map(owned -> PaymentView.of(owned.payment()));
    }

    @PatchMapping("/{id}")
    @NeedsScope(Scope.CHARGE)
    JsonReply update(ValidKey key, Payment payment, Body body, IfMatch ifMatch) throws IOException {
        Fields fields = body.fields();
        fields.require("metadata");
        Map<String, String> metadata = fields.pairs("metadata", PaymentParser.MAX_METADATA_PAIRS);
        fields.check();
        return ok(actions.replaceMetadata(payment, metadata, ifMatch::allows), StatusOnly.unlessReadableBy(key));
    }

    @PostMapping("/{id}/capture")
    @NeedsScope(Scope.CHARGE)
    JsonReply capture(ValidKey key, Payment payment, Body body, PreferWait wait) throws IOException {
        Fields fields = body.fieldsIfAny();
        Long amount = fields.amountOrAll();
        fields.check();
        return awaitOutcome(actions.capture(payment, amount), wait, StatusOnly.unlessReadableBy(key));
    }

    @PostMapping("/{id}/cancel")
    @NeedsScope(Scope.CHARGE)
    JsonReply cancel(ValidKey key, Payment payment, PreferWait wait) {
        return awaitOutcome(actions.cancel(payment), wait, StatusOnly.unlessReadableBy(key));
    }

    /** Throws the problem if the submission was refused. */
    private static Payment paymentOf(Acceptance acceptance) {
        return switch (acceptance) {
            case Acceptance.Created(var payment) -> payment;
            case Acceptance.Replayed(var payment) -> payment;
            case Acceptance.KeyReused(var owner) -> throw Problems.keyReused(owner.toString());
            case Acceptance.UniqueKeyTaken(var owner) -> throw Problems.uniqueKeyTaken(owner);
        };
    }

    private static HttpStatus statusOf(Payment payment) {
        return payment.hasOutcome() ? OK : ACCEPTED;
    }

    private JsonReply awaitOutcome(Payment committed, PreferWait wait, Function<Payment, Object> view) {
        Payment payment = poller.await(committed, wait);
        String id = payment.id().toString();
        Span.current().setAttribute("payment_id", id);
        return new JsonReply(statusOf(payment), view.apply(payment))
                .location("/v1/payments/" + id)
                .etag(payment.version());
    }

    private static JsonReply ok(Payment payment, Function<Payment, Object> view) {
        return new JsonReply(OK, view.apply(payment)).etag(payment.version());
    }

    private static BulkAnswer bulkAnswer(BulkIntake.Result result) {
        try {
            Acceptance acceptance = switch (result) {
                case BulkIntake.Submitted submitted -> submitted.acceptance();
                case BulkIntake.Invalid invalid -> throw Problems.of(invalid.reason());
                case BulkIntake.Undecided _ ->
                    throw Problems.unavailable(
                            "database_unavailable", "This item could not be answered together with the others.");
            };
            Payment payment = paymentOf(acceptance);
            boolean replayed = acceptance instanceof Acceptance.Replayed;
            return new BulkAnswer(statusOf(payment).value(), replayed, PaymentView.of(payment), null);
        } catch (Problem problem) {
            return new BulkAnswer(problem.body().status(), false, null, problem.body());
        }
    }
}
