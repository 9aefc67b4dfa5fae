package dev.payonce.core.payments;

import dev.payonce.core.accounts.Caller;
import java.time.Instant;
import java.util.UUID;

/** A valid request on its way into the database. */
public record Submission(Caller caller, String idempotencyKey, PaymentRequest request, PaymentId id, UUID fingerprint) {
    public static Submission of(Caller caller, String idempotencyKey, PaymentRequest request) {
        return new Submission(
                caller, idempotencyKey, request, PaymentId.of(caller, idempotencyKey), request.fingerprint());
    }

    /** The payment that this submission has just created. */
    public Acceptance created(long seq, Instant at) {
        return new Acceptance.Created(new Payment(
                seq, id, idempotencyKey, fingerprint, request, Status.PENDING, 1, null, null, at, at, null));
    }

    /** What this submission means, given that its key already has a payment. */
    public Acceptance met(Payment existing) {
        return existing.fingerprint().equals(fingerprint)
                ? new Acceptance.Replayed(existing)
                : new Acceptance.KeyReused(existing.id());
    }
}
