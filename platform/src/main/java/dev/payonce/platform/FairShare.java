package dev.payonce.platform;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/**
 * Shares something scarce, such as bytes or connections, among accounts. An account may use at most four times what it
 * leaves free. One that is alone thus gets four fifths, and two get four ninths each. Nothing that is in use is taken
 * away, so accounts that come one after another each leave a fifth of what they found.
 */
public final class FairShare {
    private static final int USED_PER_FREE = 4;

    private record Waiter(int account, long amount, CompletableFuture<Boolean> granted) {}

    private final Map<Integer, Long> used = new HashMap<>();
    private final SequencedMap<Integer, Deque<Waiter>> waiting = new LinkedHashMap<>();
    private long free;

    public FairShare(long capacity) {
        this.free = capacity;
    }

    /** The capacity with which an account that is alone may use this much. */
    public static int withReserve(int forOneAccount) {
        return forOneAccount + Math.ceilDiv(forOneAccount, USED_PER_FREE);
    }

    /** How much more an account may take. One that uses nothing may take the last that is free. */
    public static long allowance(long used, long free) {
        return used == 0 ? free : Math.floorDiv(USED_PER_FREE * free - used, USED_PER_FREE + 1);
    }

    /** False if the account is over its share. */
    public synchronized boolean tryTake(int account, long amount) {
        if (waiting.containsKey(account) || !fits(account, amount)) {
            return false;
        }
        change(account, amount);
        return true;
    }

    /** False if the account is still over its share after the wait. Of several that wait, the one that uses least is next. */
    public boolean take(int account, long amount, Duration wait) {
        return take(account, amount, wait, Deque::addLast);
    }

    /** The same, but it goes before the account's other waiters. */
    public boolean takeFirst(int account, long amount, Duration wait) {
        return take(account, amount, wait, Deque::addFirst);
    }

    private boolean take(int account, long amount, Duration wait, BiConsumer<Deque<Waiter>, Waiter> join) {
        Waiter waiter;
        synchronized (this) {
            if (tryTake(account, amount)) {
                return true;
            }
            if (wait.isZero()) {
                return false;
            }
            waiter = new Waiter(account, amount, new CompletableFuture<>());
            join.accept(waiting.computeIfAbsent(account, _ -> new ArrayDeque<>()), waiter);
            grantWaiters();
        }
        return waiter.granted()
                        .completeOnTimeout(false, wait.toNanos(), TimeUnit.NANOSECONDS)
                        .join()
                || !withdraw(waiter);
    }

    public void giveBack(int account, long amount) {
        replace(account, amount, 0);
    }

    /** Gives back one amount and takes another, even beyond the share. It is for use that can no longer be refused. */
    public synchronized void replace(int account, long oldAmount, long newAmount) {
        change(account, newAmount - oldAmount);
        grantWaiters();
    }

    /** False if it has been granted meanwhile. */
    private synchronized boolean withdraw(Waiter waiter) {
        Deque<Waiter> queue = waiting.get(waiter.account());
        if (queue == null || !queue.remove(waiter)) {
            return false;
        }
        if (queue.isEmpty()) {
            waiting.remove(waiter.account());
        }
        grantWaiters();
        return true;
    }

    private void grantWaiters() {
        while (!waiting.isEmpty()) {
            Optional<Deque<Waiter>> next = waiting.values().stream()
                    .filter(queue ->
                            fits(queue.getFirst().account(), queue.getFirst().amount()))
                    .min(Comparator.comparingLong(
                            queue -> usedBy(queue.getFirst().account())));
            if (next.isEmpty()) {
                return;
            }
            Waiter waiter = next.get().removeFirst();
            // Moving to the end makes accounts that use the same amount take turns.
            waiting.remove(waiter.account());
            if (!next.get().isEmpty()) {
                waiting.putLast(waiter.account(), next.get());
            }
            change(waiter.account(), waiter.amount());
            waiter.granted().complete(true);
        }
    }

    private boolean fits(int account, long amount) {
        return amount <= allowance(usedBy(account), free);
    }

    private long usedBy(int account) {
        return used.getOrDefault(account, 0L);
    }

    private void change(int account, long amount) {
        free -= amount;
        long mine = usedBy(account) + amount;
        if (mine == 0) {
            used.remove(account);
        } else {
            used.put(account, mine);
        }
    }
}
