package dev.payonce.worker.queue;

import dev.payonce.outbox.QueueMessage;
import dev.payonce.platform.FairShare;
import io.awspring.cloud.sqs.listener.backpressure.BatchAwareBackPressureHandler;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Bounds the attempts that run at once, and lets the listener ask SQS only for as many messages as would fit if each
 * were full. A busy worker thus leaves messages to the others, and never keeps one waiting.
 */
public final class Slots implements BatchAwareBackPressureHandler {
    public static final int MIN_SLOTS = 4 * QueueMessage.MAX_IDS;

    private static final int MESSAGES_PER_POLL = 10;

    /** Two full polls, so that one waits at SQS while the other's rows are claimed. */
    private static final int MAX_MESSAGES = 2 * MESSAGES_PER_POLL;

    /** How soon a listener with no room notices that it has been stopped. */
    private static final Duration WAIT_FOR_ROOM = Duration.ofMillis(500);

    private static final Duration WAIT_UNTIL_ALLOWED = Duration.ofMillis(50);

    private final int slots;
    private final int capacity;
    private final BooleanSupplier allowed;
    private int busy;
    private int messages;

    /**
     * @param slots what one account may fill
     * @param allowed whether the worker may take messages at all
     */
    public Slots(int slots, BooleanSupplier allowed) {
        this.slots = slots;
        this.capacity = capacity(slots);
        this.allowed = allowed;
    }

    /** The slots, the reserve for other accounts, and room for a message, since one is taken only while a full one fits. */
    public static int capacity(int slots) {
        return FairShare.withReserve(slots) + QueueMessage.MAX_IDS;
    }

    /** What the relays may count on. */
    int offered() {
        return allowed.getAsBoolean() ? slots : 0;
    }

    /** Runs the work on a virtual thread. Its slot was reserved when its message was asked for. */
    void run(Runnable work) {
        change(1, 0);
        Thread.startVirtualThread(() -> {
            try {
                work.run();
            } finally {
                change(-1, 0);
            }
        });
    }

    public synchronized double busyShare() {
        return Math.min(1, (double) busy / slots);
    }

    boolean awaitIdle(Duration timeout) {
        return await(() -> busy == 0, timeout);
    }

    @Override
    public int requestBatch() {
        return request(MESSAGES_PER_POLL);
    }

    @Override
    public synchronized int request(int amount) {
        if (!await(allowed, WAIT_UNTIL_ALLOWED)) {
            return 0;
        }
        // A poll for less than the full amount is worth making only when no other poll is open.
        await(() -> room() >= (messages == 0 ? 1 : amount), WAIT_FOR_ROOM);
        int granted = Math.clamp(room(), 0, amount);
        messages += granted;
        return granted;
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

    private synchronized void change(int inBusy, int inMessages) {
        int roomBefore = room();
        busy += inBusy;
        messages += inMessages;
        if (room() > roomBefore || busy == 0) {
            notifyAll();
        }
    }

    private synchronized boolean await(BooleanSupplier condition, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
            return condition.getAsBoolean();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
