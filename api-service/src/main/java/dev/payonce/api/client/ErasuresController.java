package dev.payonce.api.client;

import static org.springframework.http.HttpStatus.ACCEPTED;
import static org.springframework.http.HttpStatus.OK;

import dev.payonce.api.http.Admission;
import dev.payonce.api.http.JsonReply;
import dev.payonce.api.http.NeedsScope;
import dev.payonce.api.http.Problems;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.accounts.Scope;
import dev.payonce.core.accounts.ValidKey;
import dev.payonce.core.erasure.CustomerErasures;
import dev.payonce.core.erasure.PaymentErasures;
import dev.payonce.core.payments.Payment;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;

/** Erasing the personal text of a payment, or of a customer's payments. */
@Controller
record ErasuresController(PaymentErasures payments, CustomerErasures customers, Admission admission) {
    @PostMapping("/v1/payments/{id}/erase")
    @NeedsScope(Scope.ERASE)
    JsonReply erasePayment(ValidKey key, Payment payment) {
        Payment erased = payments.erase(payment);
        return new JsonReply(OK, StatusOnly.unlessReadableBy(key).apply(erased)).etag(erased.version());
    }

    @PostMapping("/v1/customers/{customer}/erase")
    @NeedsScope(Scope.ERASE)
    JsonReply eraseCustomer(Caller caller, @PathVariable String customer) {
        admission.admitList();
        return customers
                .erase(caller, customer)
                .map(erasure -> new JsonReply(erasure.finishedAt() == null ? ACCEPTED : OK, erasure))
                .orElseThrow(() -> Problems.notFound("customer among your payments"));
    }
}
