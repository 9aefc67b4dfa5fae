package dev.payonce.core.payments;

import dev.payonce.core.accounts.Caller;
import dev.payonce.platform.telemetry.Traces;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A valid request on its way into the database. It takes its thread's trace along, since another thread writes it. */
public record Submission(
        Caller caller,
        String idempotencyKey,
        PaymentRequest request,
        PaymentId id,
        UUID fingerprint,
        @Nullable String trace) {
    /** In a bulk request, the default priority is bulk. */
    public static Submission of(Caller caller, String idempotencyKey, PaymentRequest request, boolean inBulk) {
        return new Submission(
                caller,
                idempotencyKey,
                request,
                PaymentId.of(caller, idempotencyKey),
                request.fingerprint(request.bulk() != inBulk),
                Traces.current());
    }

    /** The payment that has just been created from this submission. It has an intent only if it has adopted a lost one. */
    public Acceptance created(long seq, Instant at, @Nullable String intent) {
        Status status = intent == null ? Status.PENDING : Status.PROCESSING;
        return new Acceptance.Created(new Payment(
                seq,
                id,
                idempotencyKey,
                fingerprint,
                request.acceptedAt(at),
                status,
                intent == null ? 1 : Payment.VERSIONS_SKIPPED,
                null,
                Payment.Balance.NONE,
                null,
                intent,
                at,
                at,
                null,
                null));
    }

    /**
     * What this submission means, given that its key already has a payment. A request may come once alone and once in
     * bulk: it is the same if its priority is, or if it left the priority to the default both times.
     */
    public Acceptance against(Payment existing) {
        UUID stored = existing.fingerprint();
        boolean same = stored.equals(fingerprint)
                || (existing.request().bulk() == request.bulk()
                        && (stored.equals(request.fingerprint(true)) || stored.equals(request.fingerprint(false))));
        return same ? new Acceptance.Replayed(existing) : new Acceptance.KeyReused(existing.id());
    }
}
