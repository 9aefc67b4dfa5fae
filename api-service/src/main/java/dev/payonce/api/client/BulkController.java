package dev.payonce.api.client;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.payonce.api.http.Body;
import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Problems;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.Acceptance;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentView;
import dev.payonce.core.requests.BulkIntake;
import dev.payonce.core.requests.Fields;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PostMapping;
import tools.jackson.databind.JsonNode;

/** Accepts many payments in one request. Each gets the answer that it would get alone. */
@Controller
record BulkController(BulkIntake intake) {
    private static final int MAX_ITEMS = 1000;

    record Answers(List<Answer> results) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Answer(int status, boolean replayed, @Nullable PaymentView payment, Problem.@Nullable View error) {}

    @PostMapping("/v1/payments/bulk")
    Answers create(Caller caller, Body body) throws IOException {
        Fields fields = body.bulkFields();
        fields.require("payments");
        List<JsonNode> items = fields.array("payments", MAX_ITEMS);
        fields.check();
        return new Answers(intake.accept(caller, requireNonNull(items)).stream()
                .map(BulkController::answer)
                .toList());
    }

    private static Answer answer(BulkIntake.Result result) {
        try {
            Acceptance acceptance = switch (result) {
                case BulkIntake.Submitted submitted -> submitted.acceptance();
                case BulkIntake.Invalid invalid -> throw Problems.of(invalid.reason());
                case BulkIntake.Undecided _ ->
                    throw Problems.unavailable(
                            "database_unavailable", "This item could not be answered together with the others.");
            };
            Payment payment = PaymentsController.paymentOf(acceptance);
            boolean replayed = acceptance instanceof Acceptance.Replayed;
            return new Answer(PaymentsController.statusOf(payment).value(), replayed, PaymentView.of(payment), null);
        } catch (Problem problem) {
            return new Answer(problem.status().value(), false, null, problem.body());
        }
    }
}
