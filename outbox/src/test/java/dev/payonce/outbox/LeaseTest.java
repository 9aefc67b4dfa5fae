package dev.payonce.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Positive;

class LeaseTest {
    @Property(seed = "1")
    void backoffIsNeverZeroAndNeverRunsAway(@ForAll @Positive int attempt) {
        assertThat(new Lease(1, 1, attempt - 1).backoff())
                .isBetween(Duration.ofMillis(125), Duration.ofSeconds(Math.min(attempt, 600)));
    }
}
