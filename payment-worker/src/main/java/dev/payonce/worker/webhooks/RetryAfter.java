package dev.payonce.worker.webhooks;

import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.utils.DateUtils;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.HttpStatus;

/** Reads how long an endpoint asks us to wait, which it gives in seconds or as a date. */
final class RetryAfter {
    private static final Set<Integer> STATUSES =
            Set.of(HttpStatus.SC_TOO_MANY_REQUESTS, HttpStatus.SC_SERVICE_UNAVAILABLE);

    /** The standard allows no fraction, but rate limiters send one. */
    private static final Pattern SECONDS = Pattern.compile("\\d+(?:\\.\\d+)?");

    private RetryAfter() {}

    /** Zero if it asks for no wait, or cannot be understood. */
    static Duration of(HttpResponse answer, Instant now) {
        Header header = answer.getFirstHeader("Retry-After");
        if (header == null || !STATUSES.contains(answer.getCode())) {
            return Duration.ZERO;
        }
        if (SECONDS.matcher(header.getValue()).matches()) {
            return Duration.ofSeconds((long) Math.ceil(Double.parseDouble(header.getValue())));
        }
        Instant date = DateUtils.parseStandardDate(header.getValue());
        return date == null || date.isBefore(now) ? Duration.ZERO : Duration.between(now, date);
    }
}
