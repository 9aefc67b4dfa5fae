package dev.payonce.core.requests;

import dev.payonce.core.payments.GatewayLimits;
import dev.payonce.core.payments.GatewayOptions;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.payments.Submission;
import dev.payonce.core.requests.InvalidRequest.Fault;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Refuses a new payment whose gateway options the gateway would refuse. A key that is in use passes: its payment may be
 * older than the rule, and a 422 would tell the client that it does not exist.
 */
public record OptionCheck(GatewayLimits limits, Payments payments) {
    public void check(Submission submission) {
        refusals(List.of(submission)).getFirst().ifPresent(refusal -> {
            throw refusal;
        });
    }

    /** One result for each, in the same order. Runs no query unless a rule is broken. */
    List<Optional<InvalidRequest>> refusals(List<Submission> submissions) {
        List<UUID> doubtful = submissions.stream()
                .filter(each -> !faults(each).isEmpty())
                .map(Submission::id)
                .map(PaymentId::hash)
                .toList();
        Set<UUID> used = doubtful.isEmpty() ? Set.of() : payments.usedIds(doubtful);
        return submissions.stream()
                .map(each -> Optional.of(faults(each))
                        .filter(faults ->
                                !faults.isEmpty() && !used.contains(each.id().hash()))
                        .map(faults -> new InvalidRequest(InvalidRequest.Kind.BAD_FIELDS, faults)))
                .toList();
    }

    private List<Fault> faults(Submission submission) {
        GatewayOptions options = submission.request().gatewayOptions();
        return options == null
                ? List.of()
                : limits.optionRules().apply(options).entrySet().stream()
                        .map(rule -> new Fault("/gateway_options/" + rule.getKey(), rule.getValue()))
                        .toList();
    }
}
