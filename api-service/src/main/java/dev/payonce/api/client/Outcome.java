package dev.payonce.api.client;

import static org.springframework.http.HttpStatus.ACCEPTED;
import static org.springframework.http.HttpStatus.CONFLICT;
import static org.springframework.http.HttpStatus.OK;

import dev.payonce.api.http.Problem;
import dev.payonce.core.payments.Acceptance;
import dev.payonce.core.payments.Acceptance.Created;
import dev.payonce.core.payments.Acceptance.KeyReused;
import dev.payonce.core.payments.Acceptance.Replayed;
import dev.payonce.core.payments.Acceptance.UniqueKeyTaken;
import dev.payonce.core.payments.Payment;
import org.springframework.http.HttpStatus;

/** The payment that a submission came to, alone or in bulk. */
record Outcome(Payment payment, boolean replayed) {
    /** Throws the problem if it came to none. */
    static Outcome of(Acceptance acceptance) {
        return switch (acceptance) {
            case Created created -> new Outcome(created.payment(), false);
            case Replayed replayed -> new Outcome(replayed.payment(), true);
            case KeyReused reused -> throw Problem.keyReused(reused.by().toString());
            case UniqueKeyTaken taken ->
                throw Problem.of(
                                CONFLICT,
                                "unique_key_taken",
                                "This unique_key belongs to " + taken.by()
                                        + ", which has neither failed nor been canceled.")
                        .about(taken.by());
        };
    }

    static HttpStatus status(Payment payment) {
        return payment.hasOutcome() ? OK : ACCEPTED;
    }
}
