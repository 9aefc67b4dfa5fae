package dev.payonce.bench.neighbours;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.bench.neighbours.GatewayRequests.Request;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class GatewayRequestsTest {
    @Test
    void theBusiestSecondMayBeginAtAnyMoment() {
        GatewayRequests requests = new GatewayRequests(List.of(
                at(0, "create"), at(900, "create"), at(1100, "confirm"), at(1899, "create"), at(1900, "create")));

        assertThat(requests.mostInASecond()).isEqualTo(3);
        assertThat(requests.mostInASecondToOneEndpoint()).isEqualTo(2);
    }

    private static Request at(long millis, String operation) {
        return new Request(Instant.ofEpochMilli(millis), operation);
    }
}
