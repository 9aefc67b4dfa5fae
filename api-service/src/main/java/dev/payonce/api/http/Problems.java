package dev.payonce.api.http;

import static org.springframework.http.HttpStatus.BAD_REQUEST;
import static org.springframework.http.HttpStatus.CONFLICT;

import dev.payonce.api.http.Problem.Fault;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Refusal;
import dev.payonce.core.requests.Fields;
import dev.payonce.core.requests.InvalidRequest;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.http.HttpStatus;

/** The catalogue of problems, and which of them answers each refusal by payment-core. */
public final class Problems {
    private Problems() {}

    public static Problem of(Refusal refusal) {
        String message = String.valueOf(refusal.getMessage());
        return switch (refusal.kind()) {
            case CONFLICT -> of(HttpStatus.CONFLICT, "invalid_state", message);
            case AMOUNT -> badFields(List.of(fault("/amount", message)));
            case STALE -> of(HttpStatus.PRECONDITION_FAILED, message);
            case CHECKING -> unavailable("checking_for_restore", message);
            case KEY_REUSED -> keyReused(message);
            case NAME_TAKEN -> {
                List<Fault> faults = List.of(fault("/name", "belongs to another operator"));
                yield new Problem(HttpStatus.CONFLICT, "name_taken", message, faults, Map.of(), null);
            }
        };
    }

    public static Problem of(InvalidRequest invalid) {
        List<Fault> faults = invalid.faults().stream()
                .map(each -> fault(each.pointer(), each.rule()))
                .toList();
        return switch (invalid.kind()) {
            case BAD_FIELDS -> badFields(faults);
            case KEY_MISSING -> badItemKey("idempotency_key_missing", faults.getFirst());
            case KEY_INVALID -> badItemKey("idempotency_key_invalid", faults.getFirst());
            case TOO_LARGE -> tooLarge(Fields.MAX_BYTES);
        };
    }

    public static Problem of(HttpStatus status, String code, String detail) {
        return new Problem(status, code, detail, List.of(), Map.of(), null);
    }

    /** A problem whose code is the name of its status. */
    public static Problem of(HttpStatus status, String detail) {
        return of(status, status.name().toLowerCase(Locale.ROOT), detail);
    }

    public static Problem notFound(String what) {
        return of(HttpStatus.NOT_FOUND, "There is no such " + what + ".");
    }

    public static Problem keyReused(String owner) {
        String detail = "This Idempotency-Key belongs to " + owner + ", which was a different request.";
        return of(HttpStatus.UNPROCESSABLE_CONTENT, "idempotency_key_reused", detail);
    }

    public static Problem uniqueKeyTaken(PaymentId owner) {
        String detail = "This unique_key belongs to " + owner + ", which has neither failed nor been canceled.";
        return new Problem(HttpStatus.CONFLICT, "unique_key_taken", detail, List.of(), Map.of(), owner.toString());
    }

    public static Problem unavailable(String code, String cause) {
        String detail = cause + " Send the same request again, with the same Idempotency-Key.";
        return new Problem(HttpStatus.SERVICE_UNAVAILABLE, code, detail, List.of(), Map.of("Retry-After", "1"), null);
    }

    static Problem tooManyRequests() {
        return unavailable("overloaded", "Too many of your requests are in flight.");
    }

    static Problem unauthorized(String challenge, String detail) {
        Map<String, String> headers = Map.of("WWW-Authenticate", challenge);
        return new Problem(HttpStatus.UNAUTHORIZED, "unauthorized", detail, List.of(), headers, null);
    }

    static Problem tooManyWrongPasswords(Duration wait) {
        long seconds = wait.toSeconds() + 1;
        String detail = "Too many wrong passwords have come from your address. Try again in "
                + Math.ceilDiv(seconds, 60) + " min.";
        Map<String, String> headers = Map.of("Retry-After", Long.toString(seconds));
        return new Problem(HttpStatus.TOO_MANY_REQUESTS, "too_many_requests", detail, List.of(), headers, null);
    }

    public static Problem tooManyPasswordsAtOnce() {
        String detail = "Too many passwords are being checked. Try again in a moment.";
        Map<String, String> headers = Map.of("Retry-After", "1");
        return new Problem(HttpStatus.SERVICE_UNAVAILABLE, "overloaded", detail, List.of(), headers, null);
    }

    static Problem tooLarge(int maxBytes) {
        return of(HttpStatus.CONTENT_TOO_LARGE, "The body is over " + maxBytes / 1024 + " KiB.");
    }

    static Problem badParameter(String name, String rule) {
        String detail = "The query parameter " + name + " " + rule + ".";
        return badRequest("invalid_parameter", detail, new Fault(null, name, null, rule));
    }

    static Problem badFormField(String name, String rule) {
        String detail = "The field “" + name.replace('_', ' ') + "” " + rule + ".";
        return badRequest("invalid_parameter", detail, new Fault(null, name, null, rule));
    }

    public static Problem badHeader(String code, String name, String rule) {
        return badRequest(code, "The " + name + " header " + rule + ".", new Fault(null, null, name, rule));
    }

    static Problem badJson(String pointer, String reason) {
        String detail = "The body is not readable JSON: " + reason;
        return badRequest("invalid_json", detail, fault(pointer, Problem.wellFormed(reason)));
    }

    private static Problem badItemKey(String code, Fault fault) {
        return badRequest(code, fault.pointer() + " " + fault.detail() + ".", fault);
    }

    private static Problem badFields(List<Fault> faults) {
        Fault first = faults.getFirst();
        String subject = "".equals(first.pointer()) ? "The body" : first.pointer();
        String detail = subject + " " + first.detail() + (faults.size() > 1 ? ", and there is more in errors." : ".");
        return new Problem(HttpStatus.UNPROCESSABLE_CONTENT, "invalid_request", detail, faults, Map.of(), null);
    }

    private static Problem badRequest(String code, String detail, Fault fault) {
        return new Problem(BAD_REQUEST, code, detail, List.of(fault), Map.of(), null);
    }

    private static Fault fault(String pointer, String detail) {
        return new Fault(Problem.wellFormed(pointer), null, null, detail);
    }
}
