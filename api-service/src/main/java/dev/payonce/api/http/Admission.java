package dev.payonce.api.http;

import static org.springframework.http.HttpStatus.SERVICE_UNAVAILABLE;

import dev.payonce.api.http.OpenConnections.Phase;
import dev.payonce.platform.FairShare;
import dev.payonce.platform.db.AccountWork;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Shares the API's memory, and its turns for heavy work, among accounts. Each limit here is what one account may use,
 * and a quarter more is kept for the others. The heap is 256 MB.
 */
@Component
public final class Admission {
    /** Requests that belong to no account share as if they did. */
    static final int WITHOUT_KEY = 0;

    static final int UNSEEN_KEYS = -1;
    static final int OPERATORS = -2;

    static final int MAX_REQUESTS = 800;

    /** Tomcat's buffers for a request in flight, and room for a small body and answer. */
    static final int REQUEST_BYTES = 115 * 1024;

    /** A page has up to 2 MiB of its items' text, and their other fields. */
    private static final int PAGE_BYTES = 3 * 1024 * 1024;

    /** Fewer than the requests, so that an account can still pay while it waits for outcomes. */
    private static final int MAX_WAITING = 600;

    /** Building a page or accepting a bulk request takes megabytes for a moment. */
    private static final int MAX_LISTS = 4;

    private static final int MAX_BULK_REQUESTS = 2;

    /** An export keeps a chunk of rows in memory, and a connection busy. */
    private static final int MAX_EXPORTS = 2;

    private static final Duration WAIT_FOR_TURN = Duration.ofSeconds(5);

    private static final ScopedValue<Ticket> CURRENT = ScopedValue.newInstance();

    private final FairShare memory = new FairShare(FairShare.withReserve(MAX_REQUESTS * REQUEST_BYTES));
    private final FairShare waiting = new FairShare(FairShare.withReserve(MAX_WAITING * REQUEST_BYTES));
    private final FairShare lists = new FairShare(FairShare.withReserve(MAX_LISTS));
    private final FairShare bulkRequests = new FairShare(FairShare.withReserve(MAX_BULK_REQUESTS));
    private final FairShare exports = new FairShare(FairShare.withReserve(MAX_EXPORTS));

    /** What one request uses of its account's shares. */
    final class Ticket implements AutoCloseable {
        private final int account;
        private long bytes;
        private @Nullable FairShare turn;

        private Ticket(int account) {
            this.account = account;
        }

        /** What is called with the result runs as this request. */
        ScopedValue.Carrier scope() {
            return AccountWork.of(account).where(CURRENT, this);
        }

        Phase whileBytesTravel() {
            return account == WITHOUT_KEY ? Phase.UNIDENTIFIED : Phase.TRANSFERRING;
        }

        /** The work is done, so its answer is sent whatever the account's share. From now on it needs only its bytes. */
        void keepOnlyAnswer(int length) {
            endTurn();
            resize(REQUEST_BYTES + length);
        }

        @Override
        public void close() {
            endTurn();
            resize(0);
        }

        /** Throws a 503 if the account may not use this much more memory. */
        void take(long more) {
            take(more, Duration.ZERO);
        }

        private void take(long more, Duration wait) {
            // Operators must be able to pause while clients fill the memory.
            if (account != OPERATORS) {
                if (!memory.take(account, more, wait)) {
                    throw Problems.tooManyRequests();
                }
                bytes += more;
            }
        }

        private void awaitTurn(FairShare turns, String otherwise) {
            if (!turns.take(account, 1, WAIT_FOR_TURN)) {
                throw Problems.unavailable("overloaded", otherwise);
            }
            turn = turns;
            AccountWork.begin();
        }

        private void resize(long newBytes) {
            memory.replace(account, bytes, newBytes);
            bytes = newBytes;
        }

        private void endTurn() {
            if (turn != null) {
                turn.giveBack(account, 1);
                turn = null;
            }
        }
    }

    /** Throws a 503 if the account has too many requests in flight. */
    Ticket enter(int account) {
        Ticket ticket = new Ticket(account);
        ticket.take(REQUEST_BYTES);
        return ticket;
    }

    /** Of the request that this thread serves. */
    Ticket ticket() {
        return CURRENT.get();
    }

    /** Runs the wait, unless too many of the account's requests are waiting already. */
    public void waitIfRoom(long objectBytes, Runnable wait) {
        Ticket ticket = CURRENT.get();
        long bytes = REQUEST_BYTES + objectBytes * Body.COPIES_PARSED;
        if (waiting.tryTake(ticket.account, bytes)) {
            try {
                wait.run();
            } finally {
                waiting.giveBack(ticket.account, bytes);
            }
        }
    }

    /** The turn ends before the answer is sent. A request calls one of these three at most, and before it changes anything. */
    public void admitList() {
        Ticket ticket = CURRENT.get();
        ticket.awaitTurn(lists, "Too many of your lists are being read.");
        // It waits, or a stream of the account's small requests would never leave it room.
        ticket.take(PAGE_BYTES, WAIT_FOR_TURN);
    }

    void admitBulkRequest() {
        CURRENT.get().awaitTurn(bulkRequests, "Too many of your bulk requests are in flight.");
    }

    public void admitExport() {
        Ticket ticket = CURRENT.get();
        if (!exports.tryTake(ticket.account, 1)) {
            throw Problems.of(
                    SERVICE_UNAVAILABLE, "overloaded", "Other exports are running. Try again when one has ended.");
        }
        ticket.turn = exports;
        // An export has no deadline, but Tomcat ends one that the browser stops reading.
        WatchedEndpoint.enter(Phase.WORKING);
    }
}
