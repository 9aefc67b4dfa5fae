package dev.payonce.api.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.core.money.Money;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            123456 | USD | $1,234.56 USD
            5      | EUR | €0.05 EUR
            5400   | JPY | ¥5,400 JPY
            1250   | KWD | 1.250 KWD
            """)
    void anAmountHasItsCurrencysDecimals(int amount, String currency, String shown) {
        assertThat(Formats.money(Money.of(amount, currency))).isEqualTo(shown);
    }
}
