package dev.payonce.api.console;

import static dev.payonce.schema.generated.Tables.PAYMENT;

import dev.payonce.api.admin.OperatorActions;
import dev.payonce.api.http.Problem;
import dev.payonce.core.operations.AuditLog;
import dev.payonce.core.operations.PaymentHistories;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentFilter;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Status;
import dev.payonce.core.search.OwnedPayment;
import dev.payonce.core.search.PaymentSearch;
import dev.payonce.core.search.SearchCriteria;
import dev.payonce.platform.db.Database;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** One payment, and what an operator may do about it. None of that sets an outcome. */
@RestController
@RequestMapping("/console/payments/{id}")
record PaymentPage(
        Pages pages,
        Database database,
        PaymentSearch search,
        PaymentHistories histories,
        AuditLog audit,
        OperatorActions controls) {
    private static final int MAX_OTHERS = 6;
    private static final Duration WAIT_FOR_SYNC = Duration.ofSeconds(3);

    /**
     * @param others the customer's latest payments, for the question whether they were charged twice
     * @param held whether it waits for the release of a restore
     */
    record Model(
            Instant now,
            OwnedPayment owned,
            PaymentHistories.History history,
            List<Timeline.Step> steps,
            List<OwnedPayment> others,
            boolean held) {
        boolean canCancel() {
            Payment payment = owned.payment();
            return payment.requested() == null && !payment.status().isFinal() && payment.status() != Status.UNKNOWN;
        }

        boolean canRetry() {
            return !held && history.work().stream().anyMatch(work -> work.isWaiting() && work.failures() > 0);
        }

        boolean canSync() {
            Payment payment = owned.payment();
            return payment.gatewayReference() != null
                    && payment.status() != Status.FAILED
                    && payment.status() != Status.CANCELED;
        }

        boolean isCut() {
            return Math.max(history.changes().size(), history.tries().size()) == PaymentHistories.MAX_ENTRIES;
        }
    }

    @GetMapping
    void show(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        OwnedPayment owned = find(id);
        PaymentHistories.History history = histories.of(owned.payment());
        List<AuditLog.Entry> deeds =
                audit.list(id, Long.MAX_VALUE, PaymentHistories.MAX_ENTRIES).items();
        Model model = new Model(
                database.now(),
                owned,
                history,
                Timeline.of(owned.payment(), history, deeds),
                others(owned),
                isHeld(owned.payment()));
        pages.show("payment", Map.of("model", model), request, response);
    }

    @PostMapping("/cancel")
    void cancel(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) {
        controls.cancel(request, find(id).payment());
        Notice.CANCELED.showAt(path(id), response);
    }

    @PostMapping("/retry")
    void retry(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) {
        controls.retryNow(request, find(id).payment());
        Notice.RETRYING.showAt(path(id), response);
    }

    @PostMapping("/sync")
    void sync(@PathVariable String id, HttpServletRequest request, HttpServletResponse response)
            throws InterruptedException {
        (controls.sync(request, find(id).payment(), WAIT_FOR_SYNC) ? Notice.SYNCED : Notice.SYNCING)
                .showAt(path(id), response);
    }

    private boolean isHeld(Payment payment) {
        return !payment.status().isFinal()
                && database.statement(sql -> sql.fetchExists(
                        PAYMENT,
                        PAYMENT.SEQ.eq(payment.seq()).andNot(PAYMENT.MARKED).and("created_at < held_before()")));
    }

    private List<OwnedPayment> others(OwnedPayment owned) {
        String customer = owned.payment().request().customer();
        if (customer == null) {
            return List.of();
        }
        PaymentFilter filter = new PaymentFilter(null, null, null, customer, null, null, null, null, null, null);
        return search.latest(new SearchCriteria(filter, null, owned.accountId(), null), MAX_OTHERS).items().stream()
                .filter(other -> other.payment().seq() != owned.payment().seq())
                .toList();
    }

    private OwnedPayment find(String id) {
        return PaymentId.parse(id).flatMap(search::find).orElseThrow(() -> Problem.notFound("payment"));
    }

    static String path(String id) {
        return "/console/payments/" + id;
    }
}
