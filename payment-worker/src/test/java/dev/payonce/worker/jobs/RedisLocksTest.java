package dev.payonce.worker.jobs;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.platform.StartupException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisLocksTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "127.0.0.1:6379",
                "redis://127.0.0.1",
                "http://:hunter2@127.0.0.1:6379",
                "redis://:hunter2 %@127.0.0.1:6379"
            })
    void aBadUrlIsRefusedByNameAndNeverQuoted(String url) {
        assertThatThrownBy(() -> RedisLocks.at(url))
                .isInstanceOf(StartupException.class)
                .hasMessageStartingWith("PAYONCE_REDIS_URL must look like")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }
}
