package dev.payonce.stripe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.core.money.Money;
import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class StripeUnitsTest {
    /** The decimals that Stripe counts in. */
    private static final Map<String, Integer> DECIMALS =
            Map.of("USD", 2, "IDR", 2, "HUF", 2, "JPY", 0, "KRW", 0, "MGA", 0, "ISK", 2, "UGX", 2, "KWD", 3, "TND", 3);

    private static final Map<String, Long> LARGEST =
            Map.of("IDR", 999_999_999_999L, "HUF", 9_999_999_999L, "JPY", 9_999_999_999L);

    @Provide
    Arbitrary<Money> money() {
        Arbitrary<Long> amounts = Arbitraries.oneOf(
                Arbitraries.longs().between(1, 200_000_000),
                Arbitraries.longs().between(1, Money.MAX_AMOUNT),
                Arbitraries.longs().between(1, Money.MAX_AMOUNT / 100).map(amount -> amount * 100));
        return Combinators.combine(amounts, Arbitraries.of(new TreeMap<>(DECIMALS).keySet()))
                .as(Money::of);
    }

    @Property(seed = "1", tries = 5000)
    void anAmountIsConvertedExactlyOrRefused(@ForAll("money") Money money) {
        String code = money.currency().getCurrencyCode();
        int decimals = DECIMALS.get(code);
        BigDecimal value = BigDecimal.valueOf(money.amount(), money.currency().getDefaultFractionDigits());
        BigDecimal units = value.movePointRight(decimals);
        boolean representable = value.stripTrailingZeros().scale() <= Math.min(decimals, 2)
                && units.compareTo(BigDecimal.valueOf(LARGEST.getOrDefault(code, 99_999_999L))) <= 0;

        assertThat(StripeUnits.objection(money).isEmpty()).isEqualTo(representable);
        if (representable) {
            assertThat(StripeUnits.amount(money)).isEqualTo(units.longValueExact());
        } else {
            assertThatThrownBy(() -> StripeUnits.amount(money)).isInstanceOf(IllegalArgumentException.class);
        }
    }
}
