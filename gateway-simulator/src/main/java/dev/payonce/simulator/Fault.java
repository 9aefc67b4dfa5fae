package dev.payonce.simulator;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A fault that a test has programmed, with the requests that wait until it is deleted. */
final class Fault {
    private static final long DEFAULT_LATE_MILLIS = 1000;
    private static final long MAX_WAIT_MILLIS = Duration.ofDays(1).toMillis();
    private static final Set<String> RESOURCES =
            Set.of("payment_intents", "refunds", "disputes", "events", "payment_methods");

    enum Effect {
        @JsonProperty("apply")
        APPLY,
        @JsonProperty("skip")
        SKIP,
        @JsonProperty("late")
        LATE,
        @JsonProperty("on_delete")
        ON_DELETE
    }

    enum Hold {
        @JsonProperty("before")
        BEFORE,
        @JsonProperty("after")
        AFTER
    }

    /** The fault as it was posted. */
    record Spec(
            @Nullable Operation operation,
            @Nullable String resource,
            @Nullable String payonceId,
            @Nullable String customer,
            @Nullable Long times,
            @Nullable Double probability,
            @Nullable Long seed,
            @Nullable Effect effect,
            @Nullable Long lateMs,
            @Nullable Long delayMs,
            @Nullable Hold hold,
            @Nullable FaultAnswer answer,
            @Nullable Boolean completesAt) {}

    /** What happens to one request. */
    record Plan(
            Effect effect,
            long lateMs,
            long delayMs,
            @Nullable Hold hold,
            FaultAnswer answer,
            boolean completesAt) {
        static final Plan NORMAL = new Plan(Effect.APPLY, 0, 0, null, FaultAnswer.NORMAL, false);

        Plan {
            if (effect == Effect.SKIP && answer.truthful()) {
                throw new IllegalArgumentException("A skipped request has no " + answer + " answer: choose another.");
            }
            if (Math.min(lateMs, delayMs) < 0 || Math.max(lateMs, delayMs) > MAX_WAIT_MILLIS) {
                throw new IllegalArgumentException("late_ms and delay_ms must be from 0 to " + MAX_WAIT_MILLIS + ".");
            }
        }
    }

    final String id;
    final Plan plan;

    private final Spec spec;
    private final long times;
    private final double probability;
    private final SplittableRandom draws;
    private final Set<Runnable> onDelete = new LinkedHashSet<>();
    private long fired;
    private boolean deleted;

    Fault(String id, Spec spec) {
        this.id = id;
        this.spec = spec;
        var answer = requireNonNullElse(spec.answer(), FaultAnswer.NORMAL);
        plan = new Plan(
                requireNonNullElse(spec.effect(), answer.refusal() == null ? Effect.APPLY : Effect.SKIP),
                requireNonNullElse(spec.lateMs(), DEFAULT_LATE_MILLIS),
                requireNonNullElse(spec.delayMs(), 0L),
                spec.hold(),
                answer,
                requireNonNullElse(spec.completesAt(), false));
        times = requireNonNullElse(spec.times(), Long.MAX_VALUE);
        probability = requireNonNullElse(spec.probability(), 1.0);
        draws = new SplittableRandom(requireNonNullElse(spec.seed(), 0L));
        if (times < 0 || probability < 0 || probability > 1) {
            throw new IllegalArgumentException("times must not be negative, and probability must be from 0 to 1.");
        }
        if (spec.resource() != null && !RESOURCES.contains(spec.resource())) {
            throw new IllegalArgumentException("resource must be one of " + RESOURCES + ".");
        }
    }

    boolean fire(StripeRequest call, RequestSubject subject) {
        boolean fires = fired < times
                && (spec.operation() == null
                        || spec.operation() == Operation.ANY
                        || spec.operation() == call.operation())
                && (spec.resource() == null || spec.resource().equals(call.resource()))
                && (spec.payonceId() == null || subject.concerns(spec.payonceId()))
                && (spec.customer() == null || spec.customer().equals(subject.customer()))
                && draws.nextDouble() < probability;
        if (fires) {
            fired++;
        }
        return fires;
    }

    long fired() {
        return fired;
    }

    void whenDeleted(Runnable step) {
        if (deleted) {
            step.run();
        } else {
            onDelete.add(step);
        }
    }

    void forget(Runnable step) {
        onDelete.remove(step);
    }

    void delete() {
        deleted = true;
        var steps = List.copyOf(onDelete);
        onDelete.clear();
        steps.forEach(Runnable::run);
    }
}
