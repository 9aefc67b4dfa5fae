package dev.payonce.core.requests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class IdempotencyKeyTest {
    @Test
    void whiteSpaceAndQuotesAroundAKeyAreNotPartOfIt() {
        for (String text : List.of(
                "a b", " a b\t", "a b\r\n", "\u2003a b\u3000", "\" a b \"", "\"a b\"\u3000", "\"\\\"a b\\\" \"")) {
            assertThat(List.of(inBulk(text), IdempotencyKey.of(text)))
                    .as(text)
                    .extracting(IdempotencyKey::plain)
                    .containsOnly("a b");
        }
    }

    @Test
    void anyOtherKeyHasOneSpellingAndSoNeedsNoLookup() {
        for (String text : List.of("order-1", "a\u3000b", "a\u00a0", "\"", "\"a", "a\\\"b")) {
            assertThat(inBulk(text)).isEqualTo(new IdempotencyKey(text, List.of(text)));
        }
    }

    @Test
    void anItemLooksFirstForWhatAnItemStoredAndThenForWhatAHeaderDid() {
        assertThat(inBulk("k\u3000 ").spellings()).startsWith("k", "k\u3000");
        assertThat(inBulk("k ").spellings()).containsExactly("k", "k ");
        assertThat(inBulk("\"k \"").spellings()).startsWith("k ").endsWith("k");
    }

    private static IdempotencyKey inBulk(String text) {
        return IdempotencyKey.of(new Fields(JsonMapper.shared().valueToTree(Map.of("idempotency_key", text))));
    }
}
