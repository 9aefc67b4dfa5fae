package dev.payonce.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** An error answer in the format of RFC 9457. It is an ordinary result, so it has no stack trace and is not logged. */
public final class Problem extends RuntimeException {
    /** A fault in the body, named by a JSON pointer, or in a query parameter or a header. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Fault(
            @Nullable String pointer,
            @Nullable String parameter,
            @Nullable String header,
            String detail) {
        public boolean isAbout(String field) {
            return field.equals(parameter) || (pointer + "/").startsWith("/" + field + "/");
        }
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record View(
            String type,
            String title,
            int status,
            String code,
            String detail,
            List<Fault> errors,
            @Nullable String paymentId) {}

    private final transient View body;
    private final transient Map<String, String> headers;

    Problem(
            HttpStatus status,
            String code,
            String detail,
            List<Fault> faults,
            Map<String, String> headers,
            @Nullable String paymentId) {
        super(code, null, false, false);
        this.body = new View(
                "about:blank", status.getReasonPhrase(), status.value(), code, wellFormed(detail), faults, paymentId);
        this.headers = headers;
    }

    /** Client text may contain half a surrogate pair, which UTF-8 cannot carry. */
    static String wellFormed(String text) {
        return new String(text.getBytes(UTF_8), UTF_8);
    }

    public Map<String, String> headers() {
        return headers;
    }

    public View body() {
        return body;
    }
}
