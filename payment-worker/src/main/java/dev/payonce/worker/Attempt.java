package dev.payonce.worker;

import static java.util.Objects.requireNonNull;

import dev.payonce.core.charges.Change;
import dev.payonce.core.charges.Change.Retry;
import dev.payonce.core.charges.Charges;
import dev.payonce.core.charges.Claim;
import dev.payonce.core.charges.Order;
import dev.payonce.core.charges.Progress;
import dev.payonce.core.payments.Failure;
import dev.payonce.worker.gateway.Answer;
import dev.payonce.worker.gateway.Answer.Canceled;
import dev.payonce.worker.gateway.Answer.Charged;
import dev.payonce.worker.gateway.Answer.Declined;
import dev.payonce.worker.gateway.Answer.Held;
import dev.payonce.worker.gateway.Answer.Intent;
import dev.payonce.worker.gateway.Answer.Invalid;
import dev.payonce.worker.gateway.Answer.NotNow;
import dev.payonce.worker.gateway.Answer.Pending;
import dev.payonce.worker.gateway.Answer.Stuck;
import dev.payonce.worker.gateway.Answer.Unclear;
import dev.payonce.worker.gateway.Answer.Unconfirmed;
import dev.payonce.worker.gateway.Gateway;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One try at a payment: create an intent, commit its id with the mark, confirm it, commit what the gateway said.
 *
 * <p>The gateway forgets an idempotency key after a day but never charges an intent twice, so the committed intent is
 * what keeps the charge single. Each {@link #commit} is one fenced write, and none is open during a call. The steps
 * return false once the fence has refused a write.
 */
final class Attempt {
    private static final Logger log = LoggerFactory.getLogger(Attempt.class);
    private static final Duration HOLD_CHECK = Duration.ofHours(1);

    private final Charges charges;
    private final Gateway gateway;
    private final BooleanSupplier workerStopping;
    private final Claim claim;
    private final Order order;
    private Progress progress;

    Attempt(Charges charges, Gateway gateway, BooleanSupplier workerStopping, Claim claim) {
        this.charges = charges;
        this.gateway = gateway;
        this.workerStopping = workerStopping;
        this.claim = claim;
        this.order = claim.order();
        this.progress = claim.progress();
    }

    boolean run() {
        if (progress.marked()) {
            return read();
        }
        return progress.intent() == null ? create() : confirm(progress.intent());
    }

    /** No confirm has been sent, so a refusal is final and anything else is safe to try again. */
    private boolean create() {
        return switch (gateway.create(order, progress.createRound())) {
            case Unconfirmed intent -> confirm(intent.id());
            case Invalid invalid -> commit(progress.fail(invalid.failure()));
            case Declined declined -> commit(progress.fail(declined.failure()));
            case NotNow notNow -> retry(progress.createAgain(false), "create: " + notNow.reason());
            case Unclear unclear -> retry(progress.createAgain(unclear.stored()), "create: " + unclear.reason());
            case Intent _ -> retry(progress.createAgain(false), "create: the new intent does not await a confirm");
        };
    }

    private boolean confirm(String created) {
        if (workerStopping.getAsBoolean()) {
            return commit(progress, new Retry(Duration.ZERO, "the worker stopped before the confirm"));
        }
        // Only the attempt that sets the mark knows that no other confirm is on its way.
        boolean first = !progress.marked();
        return commit(progress.mark(created))
                && switch (gateway.confirm(intent())) {
                    case Unconfirmed _ -> lookAgain("confirm: the intent is still unconfirmed");
                    case Intent intent -> follow(intent);
                    case Declined declined ->
                        first ? commit(progress.fail(declined.failure())) : stop(declined.failure());
                    case Invalid invalid -> stop(invalid.failure());
                    case NotNow notNow ->
                        first
                                ? retry(progress.unmark(), "confirm: " + notNow.reason())
                                : lookAgain("confirm: " + notNow.reason());
                    case Unclear unclear -> lookAgain("confirm: " + unclear.reason());
                };
    }

    private boolean read() {
        Answer answer = gateway.read(intent());
        return answer instanceof Intent intent ? follow(intent) : lookAgain("read: " + reason(answer));
    }

    private boolean follow(Intent intent) {
        Failure stopping = progress.failure();
        return switch (intent) {
            case Charged _ -> commit(progress.succeed());
            case Canceled canceled -> commit(progress.fail(canceled.failure()));
            case Stuck stuck -> stop(stuck.failure());
            case Pending _ -> retry(progress, "the gateway is still processing it");
            case Unconfirmed _ -> stopping == null ? confirm(intent()) : stop(stopping);
            case Held _ ->
                stopping == null
                        ? commit(progress.authorize(), new Retry(HOLD_CHECK, "the gateway holds the amount"))
                        : stop(stopping);
        };
    }

    /** An earlier confirm may still land, so the payment has failed only once its intent is canceled. */
    private boolean stop(Failure reason) {
        if (!commit(progress.stop(reason))) {
            return false;
        }
        Answer answer = gateway.cancel(intent());
        return (answer instanceof Canceled || answer instanceof Charged)
                ? follow((Intent) answer)
                : lookAgain("cancel: " + reason(answer));
    }

    /** The money may have moved: only the gateway can say. */
    private boolean lookAgain(String reason) {
        return retry(progress.unclear(), reason);
    }

    private boolean retry(Progress next, String reason) {
        Retry retry = new Retry(claim.lease().backoff(), reason);
        log.info(
                "{} is {} and will be tried again in {} ms ({})",
                order.id(),
                next.status(),
                retry.after().toMillis(),
                reason);
        return commit(next, retry);
    }

    private boolean commit(Progress next) {
        return commit(next, null);
    }

    private boolean commit(Progress next, @Nullable Retry retry) {
        boolean held = charges.writeIfHeld(new Change(claim, progress, next, retry));
        progress = next;
        return held;
    }

    private String intent() {
        return requireNonNull(progress.intent());
    }

    private static String reason(Answer answer) {
        return switch (answer) {
            case NotNow notNow -> notNow.reason();
            case Unclear unclear -> unclear.reason();
            case Invalid _, Declined _ -> "the gateway refused it";
            case Intent _ -> "the intent is unchanged";
        };
    }
}
