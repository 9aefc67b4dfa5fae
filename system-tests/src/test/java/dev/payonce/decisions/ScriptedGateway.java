package dev.payonce.decisions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.core.charges.ChargeRequest;
import dev.payonce.core.gateway.Answer;
import dev.payonce.core.gateway.Gateway;
import dev.payonce.core.gateway.GatewayIntent;
import dev.payonce.core.gateway.GatewayLists;
import dev.payonce.core.money.Money;
import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.Status;
import dev.payonce.core.refunds.GatewayRefund;
import dev.payonce.core.refunds.Refund;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A gateway with one intent, which turns the words of a decision table into answers.
 *
 * @param refundId the id of our refund, if the row is about one
 * @param script is given each call's name, and returns the name of its answer
 */
record ScriptedGateway(String intentId, String refundId, UnaryOperator<String> script)
        implements Gateway, GatewayLists {

    @Override
    public Answer create(ChargeRequest request, int round) {
        return answer(script.apply("create#" + round));
    }

    @Override
    public Answer confirm(ChargeRequest request, String intent) {
        return answer(call("confirm", intent));
    }

    @Override
    public Answer capture(String intent, Money amount) {
        return answer(call("capture#" + amount.amount(), intent));
    }

    @Override
    public Answer read(String intent) {
        return answer(call("read", intent));
    }

    @Override
    public Answer cancel(String intent) {
        return answer(call("cancel", intent));
    }

    @Override
    public Answer.OfRefund refund(Refund refund, String intent, int round) {
        String name = call("refund#" + round, intent);
        return switch (name) {
            case "succeeded", "failed", "processing" ->
                new Answer.RefundCreated(listed(name, refund.money().amount()));
            default -> error(name);
        };
    }

    @Override
    public GatewayLists lists() {
        return this;
    }

    @Override
    public Optional<GatewayIntent> intent(String id) {
        return Optional.of(call("lookup", id))
                .filter(name -> !name.equals("missing"))
                .map(name -> (Answer.Intent) answer(name))
                .map(state -> new GatewayIntent(id, null, 1000, "USD", "", state, Instant.now(), false));
    }

    @Override
    public List<GatewayRefund> refundsOf(String intent) {
        String names = call("list", intent);
        return switch (names) {
            case "none" -> List.of();
            case "unreadable" -> throw new Unreadable(names);
            default ->
                Stream.of(names.split(",")).map(name -> listed(name, 500)).toList();
        };
    }

    private String call(String name, String intent) {
        assertThat(intent).as("the intent of the %s", name).isEqualTo(intentId);
        return script.apply(name);
    }

    private Answer answer(String name) {
        return switch (name) {
            case "unconfirmed" -> new Answer.Unconfirmed(intentId);
            case "needsCardholder" -> new Answer.NeedsCardholder(failure(name));
            case "processing" -> new Answer.Processing(null);
            case "processingFor26h" -> new Answer.Processing(inHours(26));
            case "authorized" -> new Answer.Authorized(null);
            case "authorizedFor5h" -> new Answer.Authorized(inHours(5));
            case "authorizedFor7d" -> new Answer.Authorized(inHours(7 * 24));
            case "charged" -> new Answer.Charged(1000, 0, false);
            case "chargedAndRefunded" -> new Answer.Charged(1000, 1, false);
            case "chargedAndDisputed" -> new Answer.Charged(1000, 0, true);
            case "canceled" -> new Answer.Canceled(failure(name));
            default -> error(name);
        };
    }

    private static Answer.CallError error(String name) {
        return switch (name) {
            case "declined" -> new Answer.Declined(failure(name));
            case "invalid" -> new Answer.Invalid(failure(name));
            case "429" -> new Answer.TemporarilyRefused(name, false);
            case "replayed403" -> new Answer.TemporarilyRefused(name, true);
            case "timeout" -> new Answer.Indeterminate(name, false);
            case "500" -> new Answer.Indeterminate(name, true);
            default -> throw new IllegalArgumentException("No answer is called " + name);
        };
    }

    private GatewayRefund listed(String name, long amount) {
        boolean ours = !name.equals("another");
        Status status = switch (name) {
            case "processing" -> Status.PROCESSING;
            case "failed" -> Status.FAILED;
            default -> Status.SUCCEEDED;
        };
        Failure failure = status == Status.FAILED ? failure(name) : null;
        String id = (ours ? "re_of_" : "re_other_") + intentId;
        return new GatewayRefund(id, intentId, ours ? refundId : null, amount, status, failure, null, Instant.now());
    }

    private static Failure failure(String code) {
        return Failure.of(code, "Scripted.");
    }

    private static Instant inHours(int hours) {
        return Instant.now().plus(Duration.ofHours(hours));
    }

    @Override
    public Answer discard(String intent) {
        throw notForAttempts();
    }

    @Override
    public Optional<GatewayRefund> refund(String id) {
        throw notForAttempts();
    }

    @Override
    public Page<GatewayIntent> intents(Instant from, @Nullable Instant to, @Nullable String after) {
        throw notForAttempts();
    }

    @Override
    public Page<GatewayRefund> refunds(Instant from, @Nullable Instant to, @Nullable String after) {
        throw notForAttempts();
    }

    @Override
    public Page<String> disputedIntents(Instant from, Instant to, @Nullable String after) {
        throw notForAttempts();
    }

    @Override
    public Optional<Page<IntentEvent>> changes(Instant from, @Nullable Instant to, @Nullable String after) {
        throw notForAttempts();
    }

    private static AssertionError notForAttempts() {
        return new AssertionError("Only reconciliations and restore checks make this call.");
    }
}
