package dev.payonce.stripe;

import dev.payonce.core.money.AmountFormat;
import dev.payonce.core.money.Money;
import dev.payonce.core.payments.GatewayLimits;
import java.util.Currency;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Converts ISO 4217 minor units to Stripe's, which differ for a few currencies. Stripe counts the Icelandic króna in
 * hundredths and the ariary in whole units: passed through, the first is charged a hundredth and the second a
 * hundred times.
 */
public final class StripeUnits {
    /** Stripe takes 50 pairs of metadata, and one of them carries our id. */
    public static final GatewayLimits LIMITS =
            new GatewayLimits(StripeUnits::objection, StripeOptions::objections, 49, 40, 500, 22);

    private static final int MAX_DIGITS = 8;
    private static final Map<String, Integer> MORE_DIGITS =
            Map.of("IDR", 12, "LBP", 12, "COP", 10, "HUF", 10, "JPY", 10, "INR", 9);
    private static final Set<String> NO_DECIMALS = Set.of(
            "BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA", "PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF");
    private static final Set<String> THREE_DECIMALS = Set.of("BHD", "JOD", "KWD", "OMR", "TND");

    private StripeUnits() {}

    /** The same money in Stripe's units. */
    static long amount(Money money) {
        objection(money).ifPresent(objection -> {
            throw new IllegalArgumentException("The amount " + objection + ".");
        });
        return convert(money);
    }

    /** One of Stripe's amounts in ISO minor units. It is left as it is in a currency that ISO 4217 does not have. */
    static long minorUnits(long amount, String code) {
        int shift = Money.currency(code).map(StripeUnits::shift).orElse(0);
        return amount * powerOfTen(-shift) / powerOfTen(shift);
    }

    /** Why Stripe cannot be asked for exactly this amount, if it cannot. */
    static Optional<String> objection(Money money) {
        Currency currency = money.currency();
        // Even where it counts thousandths, Stripe charges whole hundredths.
        long step = powerOfTen(currency.getDefaultFractionDigits() - Math.min(decimals(currency), 2));
        if (money.amount() % step != 0) {
            return Optional.of("must be a multiple of " + step + " minor units (" + AmountFormat.of(step, currency)
                    + "), the gateway's smallest step");
        }
        long largest = powerOfTen(MORE_DIGITS.getOrDefault(currency.getCurrencyCode(), MAX_DIGITS)) - 1;
        if (convert(money) > largest) {
            long max = largest * powerOfTen(-shift(currency)) / powerOfTen(shift(currency));
            return Optional.of("must be at most " + max + " in " + currency + ", the gateway's largest amount");
        }
        return Optional.empty();
    }

    private static long convert(Money money) {
        int shift = shift(money.currency());
        return money.amount() * powerOfTen(shift) / powerOfTen(-shift);
    }

    private static int shift(Currency currency) {
        return decimals(currency) - currency.getDefaultFractionDigits();
    }

    private static int decimals(Currency currency) {
        String code = currency.getCurrencyCode();
        return NO_DECIMALS.contains(code) ? 0 : THREE_DECIMALS.contains(code) ? 3 : 2;
    }

    /** 1 for a negative exponent. */
    private static long powerOfTen(int exponent) {
        return Math.powExact(10L, Math.max(exponent, 0));
    }
}
