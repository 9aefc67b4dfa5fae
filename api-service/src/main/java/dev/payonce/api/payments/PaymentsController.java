package dev.payonce.api.payments;

import static java.util.Collections.list;
import static org.springframework.http.HttpStatus.ACCEPTED;
import static org.springframework.http.HttpStatus.OK;
import static org.springframework.http.HttpStatus.UNPROCESSABLE_CONTENT;

import dev.payonce.api.access.Callers;
import dev.payonce.api.http.Json;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Query;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.Acceptance.Created;
import dev.payonce.core.payments.Acceptance.KeyReused;
import dev.payonce.core.payments.Acceptance.Replayed;
import dev.payonce.core.payments.Intake;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.payments.Submission;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Payments, for clients. */
@RestController
@RequestMapping("/v1/payments")
final class PaymentsController {
    /** A page can take megabytes, and lists must leave connections for accepting. */
    private static final int MAX_LISTS = 4;

    private static final Duration WAIT_TO_LIST = Duration.ofSeconds(5);

    private final Semaphore lists = new Semaphore(MAX_LISTS, true);
    private final Callers callers;
    private final Intake intake;
    private final Payments payments;
    private final Waiters waiters;

    PaymentsController(Callers callers, Intake intake, Payments payments, Waiters waiters) {
        this.callers = callers;
        this.intake = intake;
        this.payments = payments;
        this.waiters = waiters;
    }

    @PostMapping
    void create(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Submission submission = Submission.of(
                callers.of(request),
                IdempotencyKey.of(list(request.getHeaders(IdempotencyKey.HEADER))),
                PaymentParser.parse(Json.read(request)));
        Payment accepted = switch (intake.accept(submission)) {
            case Created created -> created.payment();
            case Replayed replayed -> {
                response.setHeader("Idempotent-Replayed", "true");
                yield replayed.payment();
            }
            case KeyReused reused ->
                throw Problem.of(
                        UNPROCESSABLE_CONTENT,
                        "idempotency_key_reused",
                        "This Idempotency-Key belongs to " + reused.by() + ", which was a different request.");
        };
        Payment payment = awaited(accepted, request);
        response.setHeader("Location", "/v1/payments/" + payment.id());
        send(response, payment.status().isOutcome() ? OK : ACCEPTED, payment);
    }

    @GetMapping("/{id}")
    void read(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        send(response, OK, awaited(find(id, request), request));
    }

    @GetMapping
    void search(HttpServletRequest request, HttpServletResponse response) throws IOException, InterruptedException {
        Caller caller = callers.of(request);
        PaymentQuery query = PaymentQuery.of(new Query(request.getParameterMap()));
        if (!lists.tryAcquire(WAIT_TO_LIST.toMillis(), TimeUnit.MILLISECONDS)) {
            throw Problem.unavailable("overloaded", "Too many lists are being read.");
        }
        try {
            Payments.Found found = payments.list(caller, query.filter(), query.after(), query.limit());
            Json.send(response, OK, Page.of(found.payments(), found.more(), PaymentQuery::position, PaymentView::of));
        } finally {
            lists.release();
        }
    }

    @GetMapping("/{id}/events")
    void timeline(@PathVariable String id, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        Payment payment = find(id, request);
        Query query = new Query(request.getParameterMap());
        int limit = query.limit();
        long[] cursor = query.cursor(1);
        query.check();
        Payments.Found found =
                payments.timeline(payment, cursor == null ? 0 : Math.clamp(cursor[0], 0, Integer.MAX_VALUE), limit);
        Json.send(
                response,
                OK,
                Page.of(found.payments(), found.more(), then -> new long[] {then.version()}, PaymentView.Event::of));
    }

    private Payment find(String id, HttpServletRequest request) {
        Caller caller = callers.of(request);
        return PaymentId.parse(id)
                .flatMap(parsed -> payments.find(caller, parsed))
                .orElseThrow(() -> Problem.notFound("payment"));
    }

    private Payment awaited(Payment payment, HttpServletRequest request) {
        return waiters.await(payment, PreferWait.of(list(request.getHeaders("Prefer"))));
    }

    private static void send(HttpServletResponse response, HttpStatus status, Payment payment) throws IOException {
        response.setHeader("ETag", "\"" + payment.version() + "\"");
        Json.send(response, status, PaymentView.of(payment));
    }
}
