package dev.payonce.core.money;

import java.math.BigDecimal;
import java.util.Currency;
import java.util.Locale;

/** Amounts as people read them. */
public final class AmountFormat {
    private AmountFormat() {}

    /** Such as $1,999.00 USD, ¥500 JPY or 1.250 KWD. */
    public static String of(long minorUnits, Currency currency) {
        String symbol = currency.getSymbol(Locale.US);
        String code = currency.getCurrencyCode();
        return String.format(
                Locale.US,
                "%s%,." + currency.getDefaultFractionDigits() + "f %s",
                symbol.equals(code) ? "" : symbol,
                majorUnits(minorUnits, currency),
                code);
    }

    /** For the gateway's code of a currency, which ISO 4217 may not have. */
    public static String of(long minorUnits, String code) {
        return Money.currency(code)
                .map(currency -> of(minorUnits, currency))
                .orElseGet(() -> minorUnits + " of the smallest unit of " + code);
    }

    public static BigDecimal majorUnits(long minorUnits, Currency currency) {
        return BigDecimal.valueOf(minorUnits, currency.getDefaultFractionDigits());
    }
}
