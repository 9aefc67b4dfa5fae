package dev.payonce.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.rig.Slow;
import java.io.IOException;
import org.junit.jupiter.api.Test;

@Slow
class ChaosTest {
    @Test
    void aShortRunWithEveryKindOfFaultPassesTheAudit() throws IOException {
        assertThat(Chaos.run(1, 2000, System.out)).isTrue();
    }
}
