package dev.payonce.worker.attempts;

import dev.payonce.outbox.QueueMessage;
import io.awspring.cloud.sqs.listener.backpressure.BatchAwareBackPressureHandler;
import java.time.Duration;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/**
 * Bounds the attempts that run at once, and lets the listener ask SQS only for as many messages as would fit if each
 * were full. A busy worker thus leaves messages to the others, and never sits on one.
 */
public final class Slots implements BatchAwareBackPressureHandler {
    static final int MESSAGES_PER_POLL = 10;

    /** Two full polls, so that one waits at SQS while the other's rows are claimed. */
    private static final int MAX_MESSAGES = 2 * MESSAGES_PER_POLL;

    /** How soon a listener with no room notices that it has been stopped. */
    private static final Duration WAIT_FOR_ROOM = Duration.ofMillis(500);

    private static final Duration WAIT_UNTIL_ALLOWED = Duration.ofMillis(50);

    private final int capacity;
    private final BooleanSupplier allowed;
    private final Lock lock = new ReentrantLock();
    private final Condition freed = lock.newCondition();
    private int busy;
    private int messages;

    /** @param allowed whether the worker may take messages at all */
    public Slots(int capacity, BooleanSupplier allowed) {
        this.allowed = allowed;
        this.capacity = capacity;
    }

    /** Runs the work on a virtual thread. Its slot was set aside when its message was asked for. */
    public void run(Runnable work) {
        change(1, 0);
        Thread.startVirtualThread(() -> {
            try {
                work.run();
            } finally {
                change(-1, 0);
            }
        });
    }

    public double busyShare() {
        lock.lock();
        try {
            return (double) busy / capacity;
        } finally {
            lock.unlock();
        }
    }

    public boolean awaitIdle(Duration timeout) {
        return await(() -> busy == 0, timeout);
    }

    @Override
    public int requestBatch() {
        return request(MESSAGES_PER_POLL);
    }

    @Override
    public int request(int amount) {
        if (!await(allowed, WAIT_UNTIL_ALLOWED)) {
            return 0;
        }
        // Part of a batch is worth a poll only when no other is out.
        await(() -> room() >= (messages == 0 ? 1 : amount), WAIT_FOR_ROOM);
        lock.lock();
        try {
            int granted = Math.clamp(room(), 0, amount);
            messages += granted;
            return granted;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void release(int amount, ReleaseReason reason) {
        change(0, -amount);
    }

    @Override
    public boolean drain(Duration timeout) {
        return await(() -> messages == 0, timeout);
    }

    /** How many more messages may be asked for. */
    private int room() {
        return Math.min((capacity - busy) / QueueMessage.MAX_IDS, MAX_MESSAGES) - messages;
    }

    private void change(int inBusy, int inMessages) {
        lock.lock();
        try {
            int roomBefore = room();
            busy += inBusy;
            messages += inMessages;
            if (room() > roomBefore || busy == 0) {
                freed.signalAll();
            }
        } finally {
            lock.unlock();
        }
    }

    private boolean await(BooleanSupplier condition, Duration timeout) {
        lock.lock();
        try {
            long nanos = timeout.toNanos();
            while (!condition.getAsBoolean() && nanos > 0) {
                nanos = freed.awaitNanos(nanos);
            }
            return condition.getAsBoolean();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            lock.unlock();
        }
    }
}
