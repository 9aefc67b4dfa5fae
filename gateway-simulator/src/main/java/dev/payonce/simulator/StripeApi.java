package dev.payonce.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import org.jspecify.annotations.Nullable;

/** Takes a request to Stripe's API from its arrival to its answer, and applies the fault that matches it. */
final class StripeApi {
    private static final long SLOW_CARD_MILLIS = 3000;
    private static final String BAD_GATEWAY = "<html><body><h1>502 Bad Gateway</h1></body></html>";

    private final Accounts accounts;
    private final Faults faults;
    private final Limits limits;
    private final RequestLog requestLog;
    private final Timer timer;

    StripeApi(Accounts accounts, Faults faults, Limits limits, RequestLog requestLog, Timer timer) {
        this.accounts = accounts;
        this.faults = faults;
        this.limits = limits;
        this.requestLog = requestLog;
        this.timer = timer;
    }

    void handle(FullHttpRequest request, Connection connection) {
        StripeRequest call;
        StripeAccount authenticated;
        try {
            call = StripeRequest.parse(request, connection.origin);
            authenticated = accounts.authenticate(request.headers().get(HttpHeaderNames.AUTHORIZATION, ""));
        } catch (ApiError.Refused refused) {
            var response = Reply.of(refused.error).toHttp();
            requestLog.answered(null, response);
            connection.send(response);
            return;
        }
        // A request with a wrong key is still logged under the payment that it is about.
        var account = authenticated == null ? accounts.get(null) : authenticated;
        var subject = RequestSubject.of(call, account.ledger);
        var entry = requestLog.arrived(call, subject);
        var refusal = authenticated == null ? ApiError.UNAUTHORIZED : admit(account, call);
        if (refusal == null) {
            new Exchange(account, call, connection, entry, faults.fire(call, subject)).start();
        } else {
            new Exchange(account, call, connection, entry, null)
                    .send(Reply.of(refusal).toHttp());
        }
    }

    /** Takes the request's idempotency key, or says why the request may not run. */
    private @Nullable ApiError admit(StripeAccount account, StripeRequest call) {
        if (!limits.admit(call.operation())) {
            return ApiError.RATE_LIMIT;
        }
        return call.key() == null || account.keysInFlight.add(call.key()) ? null : ApiError.KEY_IN_USE;
    }

    private final class Exchange {
        private final StripeAccount account;
        private final StripeRequest call;
        private final Connection connection;
        private final RequestLog.Entry entry;
        private final @Nullable Fault fault;
        private final Fault.Plan plan;
        private boolean ownsKey = true;

        Exchange(
                StripeAccount account,
                StripeRequest call,
                Connection connection,
                RequestLog.Entry entry,
                @Nullable Fault fault) {
            this.account = account;
            this.call = call;
            this.connection = connection;
            this.entry = entry;
            this.fault = fault;
            this.plan = fault == null ? Fault.Plan.NORMAL : fault.plan;
            entry.fault = fault == null ? null : fault.id;
        }

        void start() {
            hold(Fault.Hold.BEFORE, this::takeEffect);
        }

        private void takeEffect() {
            boolean late = plan.effect() == Fault.Effect.LATE || plan.effect() == Fault.Effect.ON_DELETE;
            if (late && plan.answer().truthful()) {
                runLate(() -> answerAfterDelay(execute(call, plan)));
                return;
            }
            boolean runs = plan.effect() == Fault.Effect.APPLY || plan.answer() == FaultAnswer.STORED_500;
            var reply = runs ? execute(call, plan) : Reply.of(ApiError.INTERNAL);
            answerAfterDelay(reply);
            if (late && !reply.replayed()) {
                runLate(this::applyLateEffect);
            }
        }

        private void applyLateEffect() {
            if (plan.answer() == FaultAnswer.STORED_500) {
                execute(
                        new StripeRequest(
                                call.operation(),
                                call.resource(),
                                call.id(),
                                call.params(),
                                null,
                                call.apiVersion(),
                                call.origin()),
                        Fault.Plan.NORMAL);
            } else if (ownsKey || !account.keysInFlight.contains(call.key())) {
                execute(call, Fault.Plan.NORMAL);
            }
        }

        private void runLate(Runnable effect) {
            requestLog.latePending++;
            Runnable step = () -> {
                requestLog.latePending--;
                effect.run();
            };
            if (plan.effect() == Fault.Effect.ON_DELETE) {
                requireNonNull(fault).whenDeleted(step);
            } else {
                timer.after(plan.lateMs(), step);
            }
        }

        private Reply execute(StripeRequest request, Fault.Plan requestPlan) {
            var reply = account.execute(request, requestPlan);
            if (reply.intent() != null) {
                entry.intent = reply.intent().id();
            }
            return reply;
        }

        private void answerAfterDelay(Reply reply) {
            long millis = limits.latencyMs() + plan.delayMs() + (charged(reply, TestToken.SLOW) ? SLOW_CARD_MILLIS : 0);
            hold(Fault.Hold.AFTER, () -> timer.after(millis, () -> answer(reply)));
        }

        private void hold(Fault.Hold point, Runnable next) {
            if (fault != null && plan.hold() == point) {
                fault.whenDeleted(next);
            } else {
                next.run();
            }
        }

        private void answer(Reply reply) {
            account.keysInFlight.remove(call.key());
            ownsKey = false;
            var answer = plan.answer() == FaultAnswer.NORMAL && charged(reply, TestToken.UNKNOWN)
                    ? FaultAnswer.RESET
                    : plan.answer();
            switch (answer) {
                case NORMAL, PROCESSING, STORED_500 -> send(reply.toHttp());
                case RATE_LIMIT,
                        LOCK_TIMEOUT,
                        CONCURRENCY_LIMIT,
                        UNAUTHORIZED,
                        KEY_EXPIRED,
                        FORBIDDEN,
                        ACCOUNT_INVALID,
                        TESTMODE_CHARGES_ONLY,
                        LIVEMODE_MISMATCH,
                        INVALID,
                        KEY_IN_USE ->
                    send(Reply.of(requireNonNull(answer.refusal())).toHttp());
                case EMPTY_200 -> send(Connection.response(200, "application/json", new byte[0]));
                case HTML_502 -> send(Connection.response(502, "text/html", BAD_GATEWAY.getBytes(UTF_8)));
                case RESET -> {
                    requestLog.finished();
                    connection.reset();
                }
                case STALLED_BODY -> {
                    // A request that did not run has no answer of its own to cut short.
                    var response =
                            plan.effect() == Fault.Effect.APPLY ? reply.toHttp() : Connection.json(200, reply.body());
                    count(response);
                    connection.sendHalf(response);
                    hang();
                }
                case HANG -> hang();
            }
        }

        /** Whether this very request, and not a replay of it, tried to charge that card. */
        private boolean charged(Reply reply, TestToken card) {
            var intent = reply.intent();
            return (call.operation() == Operation.CONFIRM || call.operation() == Operation.CREATE)
                    && !reply.replayed()
                    && !reply.body().has("error")
                    && intent != null
                    && intent.token() == card
                    && intent.charge() != null;
        }

        void send(FullHttpResponse response) {
            count(response);
            requestLog.finished();
            connection.send(response);
        }

        private void count(FullHttpResponse response) {
            if (connection.open()) {
                requestLog.answered(entry, response);
            }
        }

        private void hang() {
            var cause = requireNonNull(fault);
            Runnable close = connection::close;
            cause.whenDeleted(close);
            connection.whenClosed(() -> {
                cause.forget(close);
                requestLog.finished();
            });
        }
    }
}
