package dev.payonce.api.http;

import static org.springframework.http.HttpStatus.SERVICE_UNAVAILABLE;

import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;

/** Limits how many requests run at once, and so the memory that they use. The heap is 256 MB. */
@Component
public final class Admission {
    /** Each request in flight uses about 115 KB of buffers. */
    static final int MAX_REQUESTS = 800;

    /** Fewer than the requests, so that clients who wait for outcomes cannot keep new payments out. */
    private static final int MAX_WAITING = 600;

    /** A page or a bulk request can take megabytes, and they must leave connections for single payments. */
    private static final int MAX_LISTS = 4;

    private static final int MAX_BULK_REQUESTS = 2;

    /** An export keeps a chunk of rows in memory, and a connection busy. */
    private static final int MAX_EXPORTS = 2;

    private static final Duration WAIT_FOR_TURN = Duration.ofSeconds(5);

    /** With the copies that are made of it, this much of a body takes the memory of one more request. */
    static final int BYTES_PER_PERMIT = 8 * 1024;

    private final Semaphore requests = new Semaphore(MAX_REQUESTS);
    private final Semaphore waiting = new Semaphore(MAX_WAITING);
    private final Semaphore lists = new Semaphore(MAX_LISTS, true);
    private final Semaphore bulkRequests = new Semaphore(MAX_BULK_REQUESTS, true);
    private final Semaphore exports = new Semaphore(MAX_EXPORTS);

    boolean tryEnter() {
        return requests.tryAcquire();
    }

    void leave() {
        requests.release();
    }

    /** Takes one more permit for the current request, which has read another {@link #BYTES_PER_PERMIT} of its body. */
    void admitMoreBody() {
        if (!requests.tryAcquire()) {
            throw Problems.tooManyRequests();
        }
        releaseWhenAnswered(requests);
    }

    /** Runs the wait for an object of this size, unless too many clients are waiting already. */
    public void waitIfRoom(int bytes, Runnable wait) {
        int permits = 1 + bytes / BYTES_PER_PERMIT;
        if (waiting.tryAcquire(permits)) {
            try {
                wait.run();
            } finally {
                waiting.release(permits);
            }
        }
    }

    public void admitList() {
        awaitTurn(lists, "Too many lists are being read.");
    }

    public void admitBulkRequest() {
        awaitTurn(bulkRequests, "Too many bulk requests are in flight.");
    }

    public void admitExport() {
        if (!exports.tryAcquire()) {
            throw Problems.of(
                    SERVICE_UNAVAILABLE, "overloaded", "Other exports are running. Try again when one has ended.");
        }
        releaseWhenAnswered(exports);
    }

    private static void awaitTurn(Semaphore limit, String otherwise) {
        try {
            if (limit.tryAcquire(WAIT_FOR_TURN.toMillis(), TimeUnit.MILLISECONDS)) {
                releaseWhenAnswered(limit);
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw Problems.unavailable("overloaded", otherwise);
    }

    /** The memory is in use until the answer has been written, which is after the controller has returned. */
    private static void releaseWhenAnswered(Semaphore limit) {
        String uniqueName = UUID.randomUUID().toString();
        RequestContextHolder.currentRequestAttributes()
                .registerDestructionCallback(uniqueName, limit::release, RequestAttributes.SCOPE_REQUEST);
    }
}
