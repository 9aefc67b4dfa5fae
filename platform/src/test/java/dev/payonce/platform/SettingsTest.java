package dev.payonce.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static final Duration MAX = Duration.ofMinutes(5);

    @ParameterizedTest
    @ValueSource(strings = {"30s", " 30 S ", "30000ms", "PT30S", ""})
    void readsATimeAsPeopleWriteIt(String text) {
        assertThat(settings(text).duration("X", "30s", MAX)).hasSeconds(30);
    }

    @ParameterizedTest
    @ValueSource(strings = {"30", "0s", "-1s", "6m", "soon"})
    void refusesATimeThatIsAmbiguousOrOutOfRange(String text) {
        assertThatThrownBy(() -> settings(text).duration("X", "30s", MAX)).hasMessageStartingWith("X must be a time");
    }

    @Test
    void aFlagIsTrueOrFalseAndNothingElse() {
        assertThat(settings(" True ").flag("X")).isTrue();
        assertThat(settings("").flag("X")).isFalse();
        assertThatThrownBy(() -> settings("yes").flag("X")).hasMessage("X must be true or false.");
    }

    @Test
    void aSecretHasNoDefault() {
        assertThatThrownBy(() -> settings(" ").required("X")).hasMessage("Set X: it has no default.");
    }

    private static Settings settings(String value) {
        return new Settings(Map.of("X", value));
    }
}
