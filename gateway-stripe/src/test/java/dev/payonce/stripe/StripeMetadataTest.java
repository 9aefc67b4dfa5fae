package dev.payonce.stripe;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StripeMetadataTest {
    private static final StripeMetadata OURS = new StripeMetadata(() -> Optional.of("ours"));
    private static final StripeMetadata THEIRS = new StripeMetadata(() -> Optional.of("theirs"));

    @Test
    void anObjectBelongsToTheDeploymentThatMadeIt() {
        Map<String, String> metadata = OURS.withOurIds("pay_1", Map.of("payonce_deployment", "theirs"));

        assertThat(OURS.ourId(metadata)).isEqualTo("pay_1");
        assertThat(THEIRS.ourId(metadata)).isNull();
    }

    @Test
    void aClientThatUsesAllItsPairsLeavesNoRoomForTheDeployment() {
        Map<String, String> full = IntStream.range(0, 49).boxed().collect(toMap(n -> "key" + n, String::valueOf));

        Map<String, String> metadata = OURS.withOurIds("pay_1", full);

        assertThat(metadata).hasSize(50).containsAllEntriesOf(full);
        assertThat(OURS.ourId(metadata)).isEqualTo("pay_1");
    }
}
