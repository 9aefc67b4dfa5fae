package dev.payonce.simulator;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Carries requests through the idempotency keys into the ledger, and plays what happens without a request. */
final class Gateway {
    private final Ledger ledger;
    private final Events events;
    private final Timer timer;

    Gateway(Ledger ledger, Events events, Timer timer) {
        this.ledger = ledger;
        this.events = events;
        this.timer = timer;
    }

    /** Picks up what was pending when the last process ended. */
    void resume() {
        ledger.intents.all().forEach(this::watch);
        ledger.refunds.all().forEach(this::watch);
    }

    Reply execute(Call call, Fault.Plan plan) {
        try {
            if (call.operation() != Operation.RETRIEVE && call.operation() != Operation.LIST) {
                return post(call, plan);
            }
            var reader = new Reader(ledger);
            return plan.answer() == Answer.STORED_500
                    ? Reply.of(ApiError.INTERNAL)
                    : new Reply(
                            call.operation() == Operation.LIST ? reader.list(call) : reader.retrieve(call),
                            null,
                            false);
        } catch (ApiError.Refused refused) {
            return Reply.of(refused.error);
        }
    }

    private Reply post(Call call, Fault.Plan plan) {
        boolean expand = call.params().arrayOf("expand", "latest_charge");
        var stored = ledger.stored(call.key());
        if (stored != null) {
            return stored.fingerprint() == call.fingerprint()
                    ? new Reply(Wire.outcome(stored.outcome(), expand), stored.outcome(), true)
                    : Reply.of(ApiError.KEY_REUSED);
        }
        long now = System.currentTimeMillis();
        var decided =
                new Processor(ledger, now, plan.answer() == Answer.PROCESSING ? now + plan.lateMs() : 0).decide(call);
        boolean fails = plan.answer() == Answer.STORED_500;
        var answer = fails ? Outcome.of(ApiError.INTERNAL) : decided;
        var effect = fails && plan.effect() != Fault.Effect.APPLY ? answer : decided;
        var key = call.key() == null
                ? null
                : new Change.Key(call.key(), call.fingerprint(), now, answer.error() == null ? null : answer);
        commit(effect.intent(), effect.refund(), key);
        return new Reply(Wire.outcome(answer, expand), answer, false);
    }

    void lapse(Intent intent) {
        require(intent.status() == Intent.Status.REQUIRES_CAPTURE, "Only an authorization can lapse.");
        commit(intent.cancel("automatic"), null, null);
    }

    void dispute(Intent intent) {
        require(intent.status() == Intent.Status.SUCCEEDED, "Only a succeeded intent can be disputed.");
        commit(intent.dispute(System.currentTimeMillis() / 1000), null, null);
    }

    void fail(Refund refund) {
        require(refund.status() != Refund.Status.FAILED, "The refund has failed already.");
        commit(intentOf(refund).refund(-refund.amount()), refund.become(Refund.Status.FAILED, 0), null);
    }

    private void commit(@Nullable Intent intent, @Nullable Refund refund, Change.@Nullable Key key) {
        var intentBefore = intent == null ? null : ledger.intents.find(intent.id());
        var refundBefore = refund == null ? null : ledger.refunds.find(refund.id());
        ledger.commit(new Change(intent, refund, key, null, null));
        if (refund != null) {
            events.changed(refundBefore, refund);
            watch(refund);
        }
        if (intent != null) {
            events.changed(intentBefore, intent);
            watch(intent);
        }
    }

    private void watch(Intent intent) {
        whenDue(intent.dueAt(), () -> {
            if (intent.equals(ledger.intents.find(intent.id()))) {
                commit(intent.confirm(requireNonNull(intent.card()), true), null, null);
            }
        });
    }

    private void watch(Refund refund) {
        whenDue(refund.dueAt(), () -> {
            if (!refund.equals(ledger.refunds.find(refund.id()))) {
                return;
            }
            if (refund.status() == Refund.Status.PENDING) {
                commit(null, Processor.succeed(refund, intentOf(refund), System.currentTimeMillis()), null);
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

    private Intent intentOf(Refund refund) {
        return ledger.intents.get("id", refund.intent());
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw ApiError.invalid(message).raise();
        }
    }
}
