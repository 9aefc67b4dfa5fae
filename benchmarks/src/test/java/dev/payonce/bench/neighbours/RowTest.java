package dev.payonce.bench.neighbours;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.bench.neighbours.Experience.Delay;
import dev.payonce.bench.neighbours.Experience.Trouble;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RowTest {
    @ParameterizedTest
    @CsvSource({
        "20, 490, 0, 512, true",
        "20, 510, 0, 400, false",
        "300, 890, 0, 400, true",
        "300, 910, 0, 400, false",
        "20, 20, 1, 400, false",
        "20, 20, 0, 513, false"
    })
    void theGoalBoundsDelaysDeathsAndMemory(int quietMillis, int millis, int deaths, int megabytes, boolean met) {
        assertThat(row(millis, deaths, megabytes).meetsGoal(row(quietMillis, 0, 400)))
                .isEqualTo(met);
    }

    @ParameterizedTest
    @EnumSource
    void aQuickRefusalMissesTheGoal(Trouble trouble) {
        Row row = row(20, 0, 400);
        row.experience().add(trouble);

        assertThat(row.meetsGoal(row(20, 0, 400))).isFalse();
    }

    private static Row row(int millis, int deaths, int megabytes) {
        Experience experience = new Experience();
        for (Delay delay : Delay.values()) {
            experience.add(delay, Duration.ofMillis(millis).toNanos());
        }
        return new Row(Neighbour.quiet(Neighbour.DEFAULT_RATE), experience, deaths, megabytes, Map.of());
    }
}
