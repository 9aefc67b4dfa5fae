package dev.payonce.api.client;

import static org.springframework.http.HttpStatus.ACCEPTED;
import static org.springframework.http.HttpStatus.OK;

import dev.payonce.api.http.Admission;
import dev.payonce.api.http.Body;
import dev.payonce.api.http.JsonReply;
import dev.payonce.api.http.NeedsScope;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Problems;
import dev.payonce.api.http.Query;
import dev.payonce.api.http.RequestHeaders.PreferWait;
import dev.payonce.core.ListPosition;
import dev.payonce.core.ResultPage;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.accounts.Scope;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.refunds.Refund;
import dev.payonce.core.refunds.RefundId;
import dev.payonce.core.refunds.RefundIntake;
import dev.payonce.core.refunds.RefundRequest;
import dev.payonce.core.refunds.Refunds;
import dev.payonce.core.requests.Fields;
import dev.payonce.core.requests.IdempotencyKey;
import dev.payonce.core.requests.KeySpellings;
import dev.payonce.platform.db.ReadReplica;
import dev.payonce.platform.telemetry.Traces;
import java.io.IOException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;

/** Refunds, for clients. */
@Controller
record RefundsController(
        KeySpellings spellings,
        RefundIntake intake,
        Refunds refunds,
        OutcomePoller<RefundId, Refund> poller,
        Admission admission,
        ReadReplica replica) {
    @PostMapping("/v1/payments/{id}/refunds")
    @NeedsScope(Scope.REFUND)
    JsonReply create(Caller caller, Payment payment, IdempotencyKey key, Body body, PreferWait wait)
            throws IOException {
        String storedKey = spellings.ofRefund(caller, key);
        Fields fields = body.fieldsIfAny();
        RefundRequest request = new RefundRequest(
                caller,
                payment,
                storedKey,
                fields.amountOrAll(),
                fields.text("reason", RefundRequest.MAX_REASON),
                Traces.current());
        fields.check();
        RefundIntake.Accepted accepted = intake.accept(request);
        Refund refund = poller.await(accepted.refund(), wait);
        return new JsonReply(refund.hasOutcome() ? OK : ACCEPTED, refund.view())
                .replayed(accepted.replayed())
                .location("/v1/refunds/" + refund.id())
                .etag(refund.version());
    }

    @GetMapping("/v1/refunds/{id}")
    @NeedsScope(Scope.READ)
    JsonReply read(Caller caller, @PathVariable String id, PreferWait wait) {
        Refund refund = RefundId.parse(id)
                .flatMap(parsed -> refunds.find(caller, parsed))
                .map(found -> poller.await(found, wait))
                .orElseThrow(() -> Problems.notFound("refund"));
        return new JsonReply(OK, refund.view()).etag(refund.version());
    }

    @GetMapping("/v1/refunds")
    @NeedsScope(Scope.READ)
    Page<Refund.View> ofAccount(Caller caller, Query query) {
        return page(query, (after, limit) -> refunds.ofAccount(replica, caller, after, limit));
    }

    @GetMapping("/v1/payments/{id}/refunds")
    @NeedsScope(Scope.READ)
    Page<Refund.View> ofPayment(Payment payment, Query query) {
        return page(query, (after, limit) -> refunds.ofPayment(payment, after, limit));
    }

    private Page<Refund.View> page(Query query, BiFunction<@Nullable ListPosition, Integer, ResultPage<Refund>> list) {
        ListPosition after = query.position();
        int limit = query.limit();
        query.check();
        admission.admitList();
        return Page.byTime(list.apply(after, limit), refund -> new ListPosition(refund.createdAt(), refund.seq()))
                .map(Refund::view);
    }
}
