package dev.payonce.relay;

import dev.payonce.outbox.Lane;
import dev.payonce.platform.ErrorText;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/** Commits rows as queued, then sends their ids. If it dies between the two, the rows come due again. */
public final class Relay implements SmartLifecycle {
    private static final Logger log = LoggerFactory.getLogger(Relay.class);
    private static final int MAX_SENDS_IN_FLIGHT = 8;
    private static final Duration MIN_PAUSE = Duration.ofMillis(5);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);
    private static final Duration OVERDUE_CHECK = Duration.ofSeconds(1);

    /** One pass of a loop, which returns the pause before the next. */
    private interface Pass {
        Duration run() throws InterruptedException;
    }

    private final Lane lane;
    private final QueueSender queue;
    private final Duration maxPause;
    private final Semaphore sends = new Semaphore(MAX_SENDS_IN_FLIGHT);
    private final ExecutorService loops = Executors.newVirtualThreadPerTaskExecutor();
    private final ExecutorService senders = Executors.newVirtualThreadPerTaskExecutor();
    private volatile boolean running;
    private long lastWorkNanos = System.nanoTime();

    Relay(Lane lane, QueueSender queue, Duration maxPause) {
        this.maxPause = maxPause;
        this.lane = lane;
        this.queue = queue;
    }

    /** Publishes the rows that are due, and returns the pause before the next pass. */
    public Duration pass() throws InterruptedException {
        Lane.Published published = lane.publish(QueueSender.MAX_IDS_PER_SEND);
        int sent = send(published.rows());
        if (sent > 0) {
            lastWorkNanos = System.nanoTime();
        }
        if (sent == QueueSender.MAX_IDS_PER_SEND) {
            return Duration.ZERO;
        }
        // Nothing more can go now. Pause for a tenth of the time since something last could.
        long idleNanos = System.nanoTime() - lastWorkNanos;
        return Duration.ofNanos(Math.clamp(
                Math.max(idleNanos / 10, published.pause().toNanos()), MIN_PAUSE.toNanos(), maxPause.toNanos()));
    }

    private Duration resendOverdue() throws InterruptedException {
        return send(lane.republish(QueueSender.MAX_IDS_PER_SEND, queue::depth)) == QueueSender.MAX_IDS_PER_SEND
                ? Duration.ZERO
                : OVERDUE_CHECK;
    }

    private int send(List<Lane.Row> rows) throws InterruptedException {
        if (!rows.isEmpty()) {
            sends.acquire();
            senders.execute(() -> {
                try {
                    queue.send(rows);
                } finally {
                    sends.release();
                }
            });
        }
        return rows.size();
    }

    private void repeat(Pass pass) {
        try {
            while (running) {
                try {
                    Thread.sleep(pass.run());
                } catch (RuntimeException e) {
                    log.warn("Cannot publish: {}", ErrorText.of(e));
                    Thread.sleep(PAUSE_AFTER_FAILURE);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void start() {
        running = true;
        loops.execute(() -> repeat(this::pass));
        loops.execute(() -> repeat(this::resendOverdue));
    }

    /** Lets the passes and then their sends finish, so that no row is left queued without a message. */
    @Override
    public void stop() {
        running = false;
        loops.close();
        senders.close();
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
