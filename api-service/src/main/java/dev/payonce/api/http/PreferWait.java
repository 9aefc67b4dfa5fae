package dev.payonce.api.http;

import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The wait that a Prefer header asks for. As RFC 7240 has it, a preference that makes no sense is ignored. */
final class PreferWait {
    private static final BigInteger MAX_SECONDS = BigInteger.valueOf(30);
    private static final Pattern WAIT =
            Pattern.compile("(?:^|[,;])\\s*wait\\s*=\\s*\"?(\\d{1,30})s?\"?\\s*(?:$|[,;])", Pattern.CASE_INSENSITIVE);

    private PreferWait() {}

    static Duration of(List<String> headers) {
        for (String header : headers) {
            Matcher wait = WAIT.matcher(header);
            if (wait.find()) {
                return Duration.ofSeconds(
                        new BigInteger(wait.group(1)).min(MAX_SECONDS).longValue());
            }
        }
        return Duration.ZERO;
    }
}
