package dev.payonce.worker.payments;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RefundListsTest {
    @Test
    void thoseWhoAskDuringAListShareTheNextOneAndNotThatOne() throws InterruptedException {
        AtomicInteger lists = new AtomicInteger();
        CompletableFuture<Void> answer = new CompletableFuture<>();
        RefundLists shared = new RefundLists(_ -> {
            lists.incrementAndGet();
            answer.join();
            return List.of();
        });
        List<Thread> askers = Stream.generate(() -> {
                    Thread asker = Thread.ofPlatform().start(() -> shared.of("pi_1"));
                    while (asker.getState() == Thread.State.RUNNABLE) {
                        Thread.onSpinWait();
                    }
                    return asker;
                })
                .limit(10)
                .toList();

        answer.complete(null);

        for (Thread asker : askers) {
            asker.join();
        }
        assertThat(lists).hasValue(2);
    }
}
