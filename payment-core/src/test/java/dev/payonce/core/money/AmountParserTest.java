package dev.payonce.core.money;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.core.money.AmountParser.Parsed;
import dev.payonce.core.money.AmountParser.Refused;
import java.math.BigDecimal;
import java.text.NumberFormat;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AmountParserTest {
    private static final long SEED = 17;
    private static final List<Currency> CURRENCIES = Stream.of("USD", "EUR", "INR", "JPY", "KWD")
            .map(Currency::getInstance)
            .toList();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            12.50            | USD | 1250
            12,5             | USD | 1250
            12               | USD | 1200
            .5               | USD | 50
            12.5000          | USD | 1250
            " $ 12.50 usd "  | USD | 1250
            US$12            | USD | 1200
            $12              | CAD | 1200
            1,234.50         | USD | 123450
            1.234,50 €       | EUR | 123450
            1\u202f234,50    | EUR | 123450
            1 234            | EUR | 123400
            1,234,567        | USD | 123456700
            CHF 1'234.50     | CHF | 123450
            ₹1,23,456.00     | INR | 12345600
            12,50 zł         | PLN | 1250
            １２             | USD | 1200
            ¥5,400           | JPY | 5400
            500.00           | JPY | 500
            1.250            | KWD | 1250
            1,25             | KWD | 1250
            0,250            | KWD | 250
            """)
    void anAmountIsReadAsPeopleWriteIt(String text, Currency currency, long minorUnits) {
        assertThat(AmountParser.parse(text, currency)).isEqualTo(new Parsed(new Money(minorUnits, currency)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1,234          | USD | read as 1.234 or as 1234
            12.500         | EUR | read as 12.500 or as 12500
            1,250          | KWD | read as 1.250 or as 1250
            0.505          | USD | at most 2 decimals
            5.5            | JPY | no decimals
            0,00           | USD | more than zero
            10000000000    | USD | at most $9,999,999,999.99 USD
            -5             | USD | positive number
            (5)            | USD | positive number
            €5             | USD | in USD
            5 EUR          | USD | in USD
            12 50          | USD | positive number
            1,23,4         | USD | positive number
            1,234 567      | JPY | positive number
            1e3            | USD | positive number
            12²            | USD | positive number
            kr.50          | SEK | positive number
            $              | USD | positive number
            """)
    void whatIsNotOneClearAmountIsRefused(String text, Currency currency, String rule) {
        assertThat(AmountParser.parse(text, currency))
                .isInstanceOfSatisfying(
                        Refused.class, refused -> assertThat(refused.rule()).contains(rule));
    }

    @Test
    void whatTheConsoleShowsReadsBackAsTheSameAmount() {
        Random random = new Random(SEED);
        for (int i = 0; i < 5000; i++) {
            Money money = anyMoney(random);
            String shown = AmountFormat.of(money.amount(), money.currency());

            assertThat(AmountParser.parse(shown, money.currency())).as(shown).isEqualTo(new Parsed(money));
        }
    }

    @Test
    void anAmountOfAnyCountryIsReadExactlyOrIsCalledAmbiguous() {
        List<Locale> locales = Stream.of("en-US", "de-DE", "fr-FR", "de-CH", "en-IN", "pt-BR", "sv-SE")
                .map(Locale::forLanguageTag)
                .toList();
        Random random = new Random(SEED);
        for (int i = 0; i < 20_000; i++) {
            Money money = anyMoney(random);
            int decimals = money.currency().getDefaultFractionDigits();
            NumberFormat format = NumberFormat.getNumberInstance(locales.get(random.nextInt(locales.size())));
            format.setGroupingUsed(random.nextBoolean());
            // Dinars are written with all three decimals.
            format.setMinimumFractionDigits(decimals == 3 || random.nextBoolean() ? decimals : 0);
            format.setMaximumFractionDigits(decimals);
            BigDecimal amount = AmountFormat.majorUnits(money.amount(), money.currency());
            String text = format.format(amount);

            if (text.matches("[1-9]\\d{0,2}" + (decimals == 3 ? "," : "[.,]") + "\\d{3}") && decimals > 0) {
                assertThat(AmountParser.parse(text, money.currency())).as(text).isInstanceOf(Refused.class);
            } else {
                assertThat(AmountParser.parse(text, money.currency())).as(text).isEqualTo(new Parsed(money));
            }
        }
    }

    /** Of any length, and often round. */
    private static Money anyMoney(Random random) {
        long amount = random.nextLong(1, Math.powExact(10L, random.nextInt(1, 10)));
        return new Money(
                amount * Math.powExact(10L, random.nextInt(4)), CURRENCIES.get(random.nextInt(CURRENCIES.size())));
    }
}
