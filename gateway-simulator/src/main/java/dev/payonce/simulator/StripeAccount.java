package dev.payonce.simulator;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One Stripe account. It runs requests under their idempotency keys, and makes the changes that come with time. */
final class StripeAccount {
    final Ledger ledger;
    final Set<String> keysInFlight = new HashSet<>();

    private final Limits limits;
    private final Timer timer;
    private final Consumer<Event> webhooks;

    StripeAccount(Ledger ledger, Limits limits, Timer timer, Consumer<Event> webhooks) {
        this.ledger = ledger;
        this.limits = limits;
        this.timer = timer;
        this.webhooks = webhooks;
    }

    /** Schedules again the changes that were pending when the simulator last ended. */
    void resume() {
        ledger.intents.all().forEach(this::scheduleNextChange);
        ledger.refunds.all().forEach(this::scheduleNextChange);
    }

    Reply execute(StripeRequest call, Fault.Plan plan) {
        try {
            return switch (call.operation()) {
                case RETRIEVE -> get(plan, () -> new GetHandler(ledger).retrieve(call));
                case LIST -> get(plan, () -> new GetHandler(ledger).list(call));
                case EVENTS -> get(plan, () -> new GetHandler(ledger).events(call.params(), limits.eventLagMs()));
                case CREATE, CONFIRM, CAPTURE, CANCEL, REFUND, ATTACH, ANY -> post(call, plan);
            };
        } catch (ApiError.Refused refused) {
            return Reply.of(refused.error);
        }
    }

    private static Reply get(Fault.Plan plan, Supplier<ObjectNode> body) {
        return plan.answer() == FaultAnswer.STORED_500
                ? Reply.of(ApiError.INTERNAL)
                : new Reply(body.get(), null, false);
    }

    private Reply post(StripeRequest call, Fault.Plan plan) {
        boolean expand = call.params().arrayOf("expand", "latest_charge");
        var stored = ledger.stored(call.key());
        if (stored != null) {
            return stored.fingerprint() == call.fingerprint()
                    ? new Reply(StripeJson.outcome(stored.outcome(), expand), stored.outcome(), true)
                    : Reply.of(ApiError.KEY_REUSED);
        }
        long now = System.currentTimeMillis();
        long pendingUntil = plan.answer() == FaultAnswer.PROCESSING ? now + plan.lateMs() : 0;
        var decided = new PostHandler(ledger, now, pendingUntil, plan.completesAt()).decide(call);
        boolean fails = plan.answer() == FaultAnswer.STORED_500;
        var answer = fails ? Outcome.of(ApiError.INTERNAL) : decided;
        var effect = fails && plan.effect() != Fault.Effect.APPLY ? answer : decided;
        var key = call.key() == null
                ? null
                : new Change.Key(call.key(), call.fingerprint(), now, answer.error() == null ? null : answer);
        commit(effect, key);
        return new Reply(StripeJson.outcome(answer, expand), answer, false);
    }

    void lapse(Intent intent) {
        if (intent.awaitsSecondConfirm()) {
            commit(Outcome.of(intent.declined(Decline.ATTEMPT_EXPIRED)), null);
            return;
        }
        require(
                intent.status() == Intent.Status.REQUIRES_CAPTURE,
                "Only an authorization or a passed challenge can lapse.");
        commit(Outcome.of(intent.cancel("expired")), null);
    }

    void settle(Intent intent) {
        require(intent.status() == Intent.Status.PROCESSING, "Only a processing intent can settle.");
        commit(attempt().settle(intent), null);
    }

    void dispute(Intent intent) {
        require(intent.status() == Intent.Status.SUCCEEDED, "Only a succeeded intent can be disputed.");
        commit(attempt().dispute(intent), null);
    }

    void endChallenge(Intent intent, boolean passed) {
        commit(attempt().endChallenge(intent, passed), null);
    }

    /** Saves a payment method for off-session payments, as a SetupIntent that has succeeded would. */
    PaymentMethod setUp(TestToken token, String customer) {
        var mandate = token.type.debit() ? Mandate.accept(token.type) : null;
        var method = new PaymentMethod(ledger.paymentMethods.nextId(), token, customer, true, mandate);
        commit(Outcome.of(method), null);
        return method;
    }

    void fail(Refund refund) {
        require(refund.status() != Refund.Status.FAILED, "The refund has failed already.");
        commit(
                Outcome.of(
                        refund.become(Refund.Status.FAILED, 0), intentOf(refund).refund(-refund.amount())),
                null);
    }

    private void commit(Outcome effect, Change.@Nullable Key key) {
        int known = ledger.events.all().size();
        ledger.commit(Change.of(effect, key));
        var events = ledger.events.all();
        events.subList(known, events.size()).forEach(webhooks);
        if (effect.refund() != null) {
            scheduleNextChange(effect.refund());
        }
        if (effect.intent() != null) {
            scheduleNextChange(effect.intent());
        }
    }

    private void scheduleNextChange(Intent intent) {
        whenDue(intent.dueAt(), () -> {
            if (!intent.equals(ledger.intents.find(intent.id()))) {
                return;
            }
            if (intent.awaitsSecondConfirm()) {
                lapse(intent);
            } else {
                settle(intent);
            }
        });
    }

    private void scheduleNextChange(Refund refund) {
        whenDue(refund.dueAt(), () -> {
            if (!refund.equals(ledger.refunds.find(refund.id()))) {
                return;
            }
            if (refund.status() == Refund.Status.PENDING) {
                commit(
                        Outcome.of(PostHandler.succeed(refund, intentOf(refund), System.currentTimeMillis()), null),
                        null);
            } else {
                fail(refund);
            }
        });
    }

    private void whenDue(long dueAt, Runnable step) {
        if (dueAt != 0) {
            // Never at once: the caller may be half way through a change.
            timer.after(Math.max(1, dueAt - System.currentTimeMillis()), step);
        }
    }

    private Attempt attempt() {
        return new Attempt(ledger, System.currentTimeMillis());
    }

    private Intent intentOf(Refund refund) {
        return ledger.intents.get("id", refund.intent());
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw ApiError.invalid(message).raise();
        }
    }
}
