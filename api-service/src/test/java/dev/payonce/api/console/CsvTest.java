package dev.payonce.api.console;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "=1+1",
                " +1",
                "-2",
                "@SUM(A1)",
                "\t=1",
                "\rx",
                "＝1",
                "007",
                "1E5",
                "2027-01-31",
                "$5",
                "TRUE",
                "'a"
            })
    void whatASpreadsheetWouldInterpretGetsALeadingApostrophe(String text) {
        assertThat(Csv.text(text)).isEqualTo("\"'" + text + "\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"order-1", "3 apples", "a,b\nc", "Café 日本", "a=b", ""})
    void otherTextIsOnlyQuoted(String text) {
        assertThat(Csv.text(text)).isEqualTo("\"" + text + "\"");
    }

    @Test
    void aQuoteCannotEndItsCell() {
        assertThat(Csv.text("a\",=1")).isEqualTo("\"a\"\",=1\"");
    }
}
