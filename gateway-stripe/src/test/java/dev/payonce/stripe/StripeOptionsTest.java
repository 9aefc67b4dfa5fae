package dev.payonce.stripe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.core.payments.GatewayOptions;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StripeOptionsTest {
    @Test
    void aSuffixNeedsALetterAndOnlyLatinCharacters() {
        for (String good : new String[] {"O #10001", "9-22-19 10K", "Café & Co.", "Cafe\u0301", "Łódź"}) {
            assertThat(objections(good, "a@example.com")).as(good).isEmpty();
        }
        for (String bad : new String[] {"#10001", "Shop シ", "Shop™", "a\nb", "a<", "a>", "a\\", "Bob's", "a\"", "a*"}) {
            assertThat(objections(bad, "a@example.com")).as(bad).containsOnlyKeys("statement_descriptor_suffix");
        }
    }

    @Test
    void anEmailAddressNeedsAFullDomain() {
        assertThat(objections("JAN", "o'neil+a.b@mail.example.co.uk")).isEmpty();
        for (String bad : new String[] {"a@example", "a@example.", "a@.com", "a@example..com", "a@example,com"}) {
            assertThat(objections("JAN", bad)).as(bad).containsOnlyKeys("receipt_email");
        }
    }

    private static Map<String, String> objections(String suffix, String email) {
        return StripeOptions.objections(new GatewayOptions(Map.of(), suffix, email));
    }
}
