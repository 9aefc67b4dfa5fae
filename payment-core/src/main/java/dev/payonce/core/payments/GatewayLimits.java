package dev.payonce.core.payments;

import dev.payonce.core.money.AmountFormat;
import dev.payonce.core.money.Money;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What the gateway can be asked for. A request beyond these limits is refused before it is accepted.
 *
 * @param amountRule gives the rule that an amount breaks, if it breaks one
 * @param optionRules gives the rule that each option breaks, by the option's name
 * @param metadataPairs how many pairs of the gateway's metadata a client may set
 */
public record GatewayLimits(
        Function<Money, Optional<String>> amountRule,
        Function<GatewayOptions, Map<String, String>> optionRules,
        int metadataPairs,
        int metadataKeyLength,
        int metadataValueLength,
        int descriptorLength) {
    /** Refuses a part of a payment that is more than there is, or that the gateway cannot represent. */
    public void checkPart(long amount, String currency, long most, String ofWhat) {
        if (amount > most) {
            String limit = AmountFormat.of(most, currency) + " (" + most + " minor units)";
            throw new Refusal(Refusal.Kind.AMOUNT, "must be at most " + limit + ", which is " + ofWhat);
        }
        amountRule.apply(Money.of(amount, currency)).ifPresent(rule -> {
            throw new Refusal(Refusal.Kind.AMOUNT, rule);
        });
    }
}
