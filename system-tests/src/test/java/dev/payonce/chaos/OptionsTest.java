package dev.payonce.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
    @Test
    void readsNumbersWithSeparatorsAndDefaultsTo5000Payments() {
        Options options = Options.parse(List.of("--seed", "-7", "--payments=20,000"));

        assertThat(options.seed).isEqualTo(-7);
        assertThat(options.payments).isEqualTo(20_000);
        assertThat(Options.parse(List.of()).payments).isEqualTo(5000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --payments 0       | --payments must be a whole number from 1 to 200,000.
            --payments 200_001 | --payments must be a whole number from 1 to 200,000.
            --seed lucky       | --seed must be a whole number.
            --seed             | --seed needs a value.
            --fast             | There is no option --fast; ./payonce chaos --help lists the options.
            """)
    void badOptionGetsOneSentence(String line, String sentence) {
        assertThatThrownBy(() -> Options.parse(List.of(line.split(" ", -1)))).hasMessage(sentence);
    }
}
