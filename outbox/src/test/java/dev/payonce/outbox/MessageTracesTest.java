package dev.payonce.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MessageTracesTest {
    private static final String FIRST = "00-" + "a".repeat(32) + "-" + "1".repeat(16) + "-01";
    private static final String SECOND = "00-" + "b".repeat(32) + "-" + "2".repeat(16) + "-01";

    @Test
    void eachRowOfAMessageKeepsItsOwnContext() {
        String attribute = MessageTraces.write(List.of(17L, 18L, 19L), Map.of(17L, FIRST, 19L, SECOND, 20L, FIRST));

        assertThat(MessageTraces.read(attribute)).isEqualTo(Map.of(17L, FIRST, 19L, SECOND));
    }

    @Test
    void damagedEntriesAreLeftOut() {
        String attribute = "9".repeat(30) + "=" + FIRST + ",,1=x,2=" + FIRST + "0,3=" + SECOND + ",3=" + FIRST;

        assertThat(MessageTraces.read(attribute)).isEqualTo(Map.of(3L, SECOND));
    }
}
