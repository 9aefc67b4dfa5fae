package dev.payonce.api.http;

import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;

/** Bounds the memory that requests hold. The heap is 256 MB. */
@Component
public final class Admission {
    /** Each request in flight holds about 115 KB of buffers. Tomcat's processor cache keeps as many. */
    private static final int MAX_REQUESTS = 800;

    /** Fewer than the requests, so that waiters cannot keep payments out. */
    private static final int MAX_WAITERS = 600;

    /** A page or a bulk request can take megabytes, and they must leave connections for single payments. */
    private static final int MAX_LISTS = 4;

    private static final int MAX_BULK_REQUESTS = 2;
    private static final Duration WAIT_FOR_TURN = Duration.ofSeconds(5);

    /** With its copies on the way through, this much of a body takes the memory of one more request. */
    static final int BYTES_PER_UNIT = 8 * 1024;

    /** The attribute under which a client's request holds its ticket. */
    public static final String TICKET = Ticket.class.getName();

    /** Room that has been taken, until it is closed. */
    public static final class Ticket implements AutoCloseable {
        private final Semaphore room;
        private int units;

        private Ticket(Semaphore room, int units) {
            this.room = room;
            this.units = units;
        }

        @Override
        public void close() {
            room.release(units);
        }
    }

    private final Semaphore requests = new Semaphore(MAX_REQUESTS);
    private final Semaphore waiters = new Semaphore(MAX_WAITERS);
    private final Semaphore lists = new Semaphore(MAX_LISTS, true);
    private final Semaphore bulkRequests = new Semaphore(MAX_BULK_REQUESTS, true);

    /** One unit of room for a client's request, if there is any. */
    public Optional<Ticket> toEnter() {
        return ifThereIsRoom(requests, 1);
    }

    /** The request has read one more unit of its body. An operator's request is not weighed. */
    static void grow(HttpServletRequest request) {
        if (request.getAttribute(TICKET) instanceof Ticket ticket) {
            if (!ticket.room.tryAcquire()) {
                throw overloaded();
            }
            ticket.units++;
        }
    }

    /** Room to wait for an object with this much text, if there is any. */
    Optional<Ticket> toWait(int bytes) {
        return ifThereIsRoom(waiters, 1 + bytes / BYTES_PER_UNIT);
    }

    public Ticket toList() {
        return inTurn(lists, "Too many lists are being read.");
    }

    public Ticket toAcceptInBulk() {
        return inTurn(bulkRequests, "Too many bulk requests are in flight.");
    }

    public static Problem overloaded() {
        return Problem.unavailable("overloaded", "Too many requests are in flight.");
    }

    private static Optional<Ticket> ifThereIsRoom(Semaphore room, int units) {
        return room.tryAcquire(units) ? Optional.of(new Ticket(room, units)) : Optional.empty();
    }

    private static Ticket inTurn(Semaphore room, String otherwise) {
        try {
            if (room.tryAcquire(WAIT_FOR_TURN.toMillis(), TimeUnit.MILLISECONDS)) {
                return new Ticket(room, 1);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw Problem.unavailable("overloaded", otherwise);
    }
}
