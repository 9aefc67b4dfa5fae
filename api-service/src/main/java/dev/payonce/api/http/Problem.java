package dev.payonce.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.springframework.http.HttpStatus.CONFLICT;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Refusal;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/** A refusal, answered as RFC 9457 has it. It is an ordinary result, so it has no stack trace and is never logged. */
public final class Problem extends RuntimeException {
    /** A fault in the body, named by a JSON pointer, or in a query parameter or header, named as such. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Fault(
            @Nullable String pointer,
            @Nullable String parameter,
            @Nullable String header,
            String detail) {
        static Fault at(String pointer, String detail) {
            return new Fault(wellFormed(pointer), null, null, detail);
        }
    }

    public record View(
            String type,
            String title,
            int status,
            String code,
            String detail,
            List<Fault> errors,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String paymentId) {}

    private final transient View body;
    private final transient Map<String, String> headers;

    private Problem(HttpStatus status, String code, String detail, List<Fault> faults, Map<String, String> headers) {
        this(
                new View(
                        "about:blank",
                        status.getReasonPhrase(),
                        status.value(),
                        code,
                        wellFormed(detail),
                        faults,
                        null),
                headers);
    }

    private Problem(View body, Map<String, String> headers) {
        super(body.code(), null, false, false);
        this.body = body;
        this.headers = headers;
    }

    public static Problem of(HttpStatus status, String code, String detail) {
        return new Problem(status, code, detail, List.of(), Map.of());
    }

    /** A refusal with nothing more to say than its status does. */
    public static Problem of(HttpStatus status, String detail) {
        return of(status, status.name().toLowerCase(Locale.ROOT), detail);
    }

    public static Problem notFound(String what) {
        return of(HttpStatus.NOT_FOUND, "There is no such " + what + ".");
    }

    public static Problem unauthorized(String challenge, String detail) {
        return new Problem(
                HttpStatus.UNAUTHORIZED, "unauthorized", detail, List.of(), Map.of("WWW-Authenticate", challenge));
    }

    public static Problem badParameter(String name, String rule) {
        return bad(
                "invalid_parameter",
                "The query parameter " + name + " " + rule + ".",
                new Fault(null, name, null, rule));
    }

    public static Problem badHeader(String code, String name, String rule) {
        return bad(code, "The " + name + " header " + rule + ".", new Fault(null, null, name, rule));
    }

    static Problem badMember(String code, String pointer, String rule) {
        return bad(code, pointer + " " + rule + ".", Fault.at(pointer, rule));
    }

    public static Problem keyReused(String owner) {
        return of(
                HttpStatus.UNPROCESSABLE_CONTENT,
                "idempotency_key_reused",
                "This Idempotency-Key belongs to " + owner + ", which was a different request.");
    }

    public static Problem of(Refusal refusal) {
        String message = String.valueOf(refusal.getMessage());
        return switch (refusal.kind()) {
            case CONFLICT -> of(HttpStatus.CONFLICT, "invalid_state", message);
            case AMOUNT -> badFields(List.of(Fault.at("/amount", message)));
            case STALE -> of(HttpStatus.PRECONDITION_FAILED, message);
            case CHECKING -> unavailable("checking_for_restore", message);
            case KEY_REUSED -> keyReused(message);
        };
    }

    static Problem badJson(String pointer, String reason) {
        return bad("invalid_json", "The body is not readable JSON: " + reason, Fault.at(pointer, wellFormed(reason)));
    }

    static Problem badFields(List<Fault> faults) {
        Fault first = faults.getFirst();
        String subject = "".equals(first.pointer()) ? "The body" : first.pointer();
        return new Problem(
                HttpStatus.UNPROCESSABLE_CONTENT,
                "invalid_request",
                subject + " " + first.detail() + (faults.size() > 1 ? ", and there is more in errors." : "."),
                faults,
                Map.of());
    }

    public static Problem unavailable(String code, String cause) {
        return new Problem(
                HttpStatus.SERVICE_UNAVAILABLE,
                code,
                cause + " Send the same request again, with the same Idempotency-Key.",
                List.of(),
                Map.of("Retry-After", "1"));
    }

    private static Problem bad(String code, String detail, Fault fault) {
        return new Problem(HttpStatus.BAD_REQUEST, code, detail, List.of(fault), Map.of());
    }

    /** Client text may hold half a surrogate pair, which UTF-8 cannot carry. */
    private static String wellFormed(String text) {
        return new String(text.getBytes(UTF_8), UTF_8);
    }

    Map<String, String> headers() {
        return headers;
    }

    /** Names the payment that is in the way. */
    public Problem about(PaymentId payment) {
        return new Problem(
                new View(
                        body.type(),
                        body.title(),
                        body.status(),
                        body.code(),
                        body.detail(),
                        body.errors(),
                        payment.toString()),
                headers);
    }

    public View body() {
        return body;
    }

    public void send(HttpServletResponse response) throws IOException {
        headers.forEach(response::setHeader);
        Json.send(response, body.status(), MediaType.APPLICATION_PROBLEM_JSON_VALUE, body);
    }
}
