package dev.payonce.core.payments;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.core.accounts.Caller;
import dev.payonce.core.money.Money;
import java.util.Map;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Ids and fingerprints are stored, and must stay the same in every release. The values are sha256sum's. */
class StoredHashesTest {
    @Test
    void anIdIsTheHashOfAccountKindAndKey() {
        assertThat(PaymentId.of(new Caller(1, "acct_1", 1), "order-1"))
                .hasToString("pay_95f534a982da6d592ab4382e33e64146");
    }

    @Test
    void aFingerprintIsTheHashOfTheFieldsThatAreNotAtTheirDefault() {
        PaymentRequest request = new PaymentRequest(
                Money.of(1999, "usd"),
                "pm_card_visa",
                null,
                new PaymentRequest.Labels(null, null, null, null, Map.of("a", "b")),
                null,
                new PaymentRequest.ChargeWindow(null, null, null),
                false,
                false);

        assertThat(request.fingerprint(false).toString().replace("-", ""))
                .isEqualTo("a29b9496958a9d54b2fb939b418b1818");
    }

    @Property(seed = "1")
    void anIdReadsBack(@ForAll long high, @ForAll long low) {
        PaymentId id = new PaymentId(new UUID(high, low));

        assertThat(PaymentId.parse(id.toString())).contains(id);
    }
}
