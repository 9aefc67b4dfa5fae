package dev.payonce.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueueMessageTest {
    @Property(seed = "1")
    void packedIdsReadBackInOrder(@ForAll List<@LongRange(min = 1, max = 999_999_999_999_999_999L) Long> ids) {
        assertThat(QueueMessage.pack(ids).stream()
                        .flatMap(message -> QueueMessage.parse(message.body()).orElseThrow().ids().stream()))
                .containsExactlyElementsOf(ids);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "1,", ",1", "1 ,2", "-1", "1.5", "9999999999999999999", "١"})
    void anythingElseIsUnreadable(String body) {
        assertThat(QueueMessage.parse(body)).isEmpty();
    }
}
