package dev.payonce.api.http;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Knows what each connection of a port is waiting for, and since when. It disconnects a client that is too slow, and
 * when connections or their buffers run short, the one that has been waited for longest.
 */
final class OpenConnections {
    /** For a request's head or body to arrive, or for its answer to be read. */
    static final Duration DEADLINE = Duration.ofSeconds(60);

    /** Each has a request's buffers, and is in no account's share. */
    private static final int MAX_UNIDENTIFIED = 512;

    /** A connection that was opened or used more recently may be about to carry a request. */
    private static final Duration MIN_IDLE = Duration.ofSeconds(1);

    /** Tomcat answers some requests itself, and then waits for the rest of their bodies. */
    private static final Duration MAX_IN_TOMCAT = Duration.ofSeconds(10);

    /** More than this are not all clients whose first request is on its way. */
    private static final int MANY_SILENT = 512;

    enum Phase {
        /** It has sent nothing yet. */
        SILENT,
        /** It is between two requests. */
        IDLE,
        /** Tomcat is starting or finishing a request. In a burst that can take a while, through no fault of the client. */
        IN_TOMCAT,
        /** Bytes are travelling, and there is no known account to answer for them. */
        UNIDENTIFIED,
        /** Bytes of a known account are travelling. */
        TRANSFERRING,
        /** The client is waiting for us. */
        WORKING
    }

    private record Connection(SocketChannel channel, Phase phase, long sinceNanos) {
        Connection(SocketChannel channel, Phase phase) {
            this(channel, phase, System.nanoTime());
        }

        boolean hasWaited(Duration time) {
            return System.nanoTime() - sinceNanos > time.toNanos();
        }
    }

    private static final Comparator<Connection> LONGEST_WAIT_FIRST = Comparator.comparingLong(Connection::sinceNanos);

    private final Duration deadline;

    /** Every request changes its entry several times. Behind one lock, a flood would make them all queue for seconds. */
    private final Map<SocketChannel, Connection> byChannel = new ConcurrentHashMap<>();

    OpenConnections(Duration deadline) {
        this.deadline = deadline;
    }

    void add(SocketChannel channel) {
        byChannel.put(channel, new Connection(channel, Phase.SILENT));
    }

    /** More bytes have arrived. If they continue a head, its clock keeps running. */
    void resume(SocketChannel channel) {
        byChannel.computeIfPresent(
                channel,
                (_, old) -> old.phase() == Phase.UNIDENTIFIED ? old : new Connection(channel, Phase.IN_TOMCAT));
    }

    /** Staying in a phase does not restart its clock. */
    void enter(SocketChannel channel, Phase phase) {
        byChannel.computeIfPresent(channel, (_, old) -> old.phase() == phase ? old : new Connection(channel, phase));
        if (phase == Phase.UNIDENTIFIED) {
            limitUnidentified();
        }
    }

    void remove(SocketChannel channel) {
        byChannel.remove(channel);
    }

    /** Whether each further unidentified request ends an earlier one. */
    boolean isFullOfUnidentified() {
        return in(Phase.UNIDENTIFIED).size() >= MAX_UNIDENTIFIED;
    }

    /** Disconnects one client that is not using its connection, if there is any. */
    void makeRoom() {
        List<Connection> silent = in(Phase.SILENT);
        silent.stream()
                .filter(each -> silent.size() > MANY_SILENT || each.hasWaited(MIN_IDLE))
                .min(LONGEST_WAIT_FIRST)
                .or(() -> in(Phase.IDLE).stream()
                        .filter(each -> each.hasWaited(MIN_IDLE))
                        .min(LONGEST_WAIT_FIRST))
                .ifPresent(this::disconnect);
    }

    /** Also forgets the connections that Tomcat has closed by its own timeouts. */
    void enforceDeadline() {
        for (Connection connection : List.copyOf(byChannel.values())) {
            SocketChannel channel = connection.channel();
            boolean travelling = connection.phase() == Phase.UNIDENTIFIED || connection.phase() == Phase.TRANSFERRING;
            if (!channel.isOpen() || (travelling && connection.hasWaited(deadline))) {
                disconnect(connection);
            } else if (connection.phase() == Phase.IN_TOMCAT && connection.hasWaited(MAX_IN_TOMCAT)) {
                byChannel.replace(channel, connection, new Connection(channel, Phase.UNIDENTIFIED));
            }
        }
        limitUnidentified();
    }

    private void limitUnidentified() {
        for (List<Connection> all = in(Phase.UNIDENTIFIED);
                all.size() > MAX_UNIDENTIFIED;
                all = in(Phase.UNIDENTIFIED)) {
            disconnect(Collections.min(all, LONGEST_WAIT_FIRST));
        }
    }

    /**
     * Does nothing if the connection has entered another phase meanwhile. Otherwise Tomcat meets the end of the stream,
     * and closes the connection on the thread that has its buffers.
     */
    private void disconnect(Connection connection) {
        try {
            if (byChannel.remove(connection.channel(), connection)) {
                connection.channel().shutdownInput().shutdownOutput();
            }
        } catch (IOException _) {
            // It is closed already.
        }
    }

    private List<Connection> in(Phase phase) {
        return byChannel.values().stream().filter(each -> each.phase() == phase).toList();
    }
}
