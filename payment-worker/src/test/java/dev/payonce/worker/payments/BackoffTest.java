package dev.payonce.worker.payments;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private static final Instant NOW = Instant.parse("2027-01-01T00:00:00Z");

    @Test
    void firstReadIsAfterAMinuteAndThereAreAtMostThirtyInTwoWeeks() {
        List<Duration> reads = Stream.iterate(
                        Duration.ZERO, waited -> waited.plus(Backoff.processingWait(NOW, waited, null)))
                .skip(1)
                .takeWhile(waited -> waited.toDays() < 14)
                .toList();

        assertThat(reads).startsWith(Duration.ofMinutes(1)).hasSizeBetween(14, 30);
    }

    @Test
    void timeThatTheGatewayNamesCountsUntilItHasPassed() {
        assertThat(Backoff.processingWait(NOW, Duration.ZERO, NOW.plusSeconds(26 * 3600))
                        .toHours())
                .isEqualTo(26);
        assertThat(Backoff.processingWait(NOW, Duration.ZERO, NOW.minusSeconds(1)))
                .hasMinutes(1);
    }
}
