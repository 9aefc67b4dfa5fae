package dev.payonce.worker.webhooks;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.apache.hc.core5.http.message.BasicHttpResponse;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryAfterTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            429 | 120                            | 120
            503 | 7.5                            | 8
            429 | 99999999999999999999999        | 9223372036854775807
            503 | Sun, 31 Jan 2027 09:02:00 GMT  | 120
            503 | Sun, 31 Jan 2027 08:00:00 GMT  | 0
            429 | -5                             | 0
            429 | soon                           | 0
            429 | ''                             | 0
            500 | 120                            | 0
            """)
    void itIsReadAsSecondsOrAsADate(int status, String header, long seconds) {
        BasicHttpResponse answer = new BasicHttpResponse(status);
        answer.setHeader("Retry-After", header);

        assertThat(RetryAfter.of(answer, Instant.parse("2027-01-31T09:00:00Z"))).hasSeconds(seconds);
    }
}
