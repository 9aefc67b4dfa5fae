package dev.payonce.platform.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.platform.Settings;
import dev.payonce.platform.StartupException;
import io.opentelemetry.api.trace.SpanKind;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TracesTest {
    private static final String PARENT = "00-" + "a".repeat(32) + "-" + "1".repeat(16) + "-01";

    @Test
    void withoutAnEndpointNothingIsRecordedAndAContextPassesThrough() {
        try (Traces traces = Traces.open(new Settings(Map.of()), "relay")) {
            assertThat(traces.exports()).isFalse();
            assertThat(Traces.traceparent(traces.begin("POST", null))).isNull();
            assertThat(Traces.traceparent(traces.follow("send", SpanKind.PRODUCER, PARENT)))
                    .isEqualTo(PARENT);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost:4318", "http://", "http://user:secret@localhost", "http://localhost/a b"})
    void badEndpointStopsTheServiceWithoutBeingQuoted(String endpoint) {
        assertThatThrownBy(() -> Traces.open(new Settings(Map.of("PAYONCE_OTLP_ENDPOINT", endpoint)), "api"))
                .isInstanceOf(StartupException.class)
                .hasMessage("PAYONCE_OTLP_ENDPOINT must be a URL such as http://localhost:4318.");
    }
}
