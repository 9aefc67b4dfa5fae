package dev.payonce.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class FairShareTest {
    @Property(seed = "1", tries = 200)
    void anAccountThatIsAloneGetsAllButTheReserveAndAnotherStillGetsSome(
            @ForAll @IntRange(min = 1, max = 2000) int forOne) {
        FairShare share = new FairShare(FairShare.withReserve(forOne));

        assertThat(takeAll(share, 1)).isEqualTo(forOne);
        assertThat(takeAll(share, 2)).isPositive();
    }

    @Property(seed = "2", tries = 200)
    void noMoreIsGivenOutThanThereIs(@ForAll List<@IntRange(min = 1, max = 400) Integer> amounts) {
        FairShare share = new FairShare(1000);

        int given = amounts.stream()
                .mapToInt(amount -> share.tryTake(amount % 7, amount) ? amount : 0)
                .sum();

        assertThat(given).isLessThanOrEqualTo(1000);
    }

    @Test
    void anAccountThatWaitsWithLittleGoesBeforeOneThatWaitsWithMuch() throws InterruptedException {
        FairShare share = new FairShare(3);
        takeAll(share, 1);
        takeAll(share, 2);
        BlockingQueue<Integer> served = new LinkedBlockingQueue<>();
        for (int account : List.of(1, 3)) {
            Thread waiter = Thread.startVirtualThread(() -> {
                if (share.take(account, 1, Duration.ofMinutes(1))) {
                    served.add(account);
                }
            });
            while (waiter.getState() != Thread.State.WAITING) {
                Thread.onSpinWait();
            }
        }

        share.giveBack(1, 1);
        assertThat(served.take()).isEqualTo(3);
        share.giveBack(1, 1);
        assertThat(served.take()).isEqualTo(1);
    }

    @Test
    void smallRequestsDoNotPassALargeOneOfTheirAccountThatIsWaiting() throws InterruptedException {
        FairShare share = new FairShare(10);
        takeAll(share, 1);
        Thread large = Thread.startVirtualThread(() -> share.take(1, 4, Duration.ofMinutes(1)));
        while (large.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
        }

        share.giveBack(1, 3);
        assertThat(share.tryTake(1, 1)).isFalse();
        share.giveBack(1, 1);

        assertThat(large.join(Duration.ofSeconds(30))).isTrue();
    }

    @Test
    void aWaitThatRunsOutTakesNothing() {
        FairShare share = new FairShare(5);
        takeAll(share, 1);

        assertThat(share.take(1, 1, Duration.ofMillis(1))).isFalse();

        share.giveBack(1, 4);
        assertThat(takeAll(share, 1)).isEqualTo(4);
    }

    private static int takeAll(FairShare share, int account) {
        int taken = 0;
        while (share.tryTake(account, 1)) {
            taken++;
        }
        return taken;
    }
}
