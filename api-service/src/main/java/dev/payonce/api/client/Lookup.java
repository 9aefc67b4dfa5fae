package dev.payonce.api.client;

import dev.payonce.api.http.Problem;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Payments;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.stereotype.Component;

/** Finds the payment that a client's path names. */
@Component
public record Lookup(Callers callers, Payments payments) {
    public Payment find(String id, HttpServletRequest request) {
        Caller caller = callers.of(request);
        return PaymentId.parse(id)
                .flatMap(parsed -> payments.find(caller, parsed))
                .orElseThrow(() -> Problem.notFound("payment"));
    }
}
