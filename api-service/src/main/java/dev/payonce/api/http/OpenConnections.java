package dev.payonce.api.http;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;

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

    private static final class Connection {
        final SocketChannel channel;
        Phase phase = Phase.SILENT;
        long sinceNanos = System.nanoTime();

        Connection(SocketChannel channel) {
            this.channel = channel;
        }

        boolean hasWaited(Duration time) {
            return System.nanoTime() - sinceNanos > time.toNanos();
        }
    }

    private final Duration deadline;
    private final Map<SocketChannel, Connection> byChannel = new HashMap<>();

    /** Each set has the longest wait first. */
    private final Map<Phase, SequencedSet<Connection>> byPhase = new EnumMap<>(Phase.class);

    OpenConnections(Duration deadline) {
        this.deadline = deadline;
        List.of(Phase.values()).forEach(phase -> byPhase.put(phase, new LinkedHashSet<>()));
    }

    synchronized void add(SocketChannel channel) {
        Connection connection = new Connection(channel);
        byChannel.put(channel, connection);
        in(Phase.SILENT).add(connection);
    }

    /** More bytes have arrived. If they continue a head, its clock keeps running. */
    synchronized void resume(SocketChannel channel) {
        Connection connection = byChannel.get(channel);
        if (connection != null && connection.phase != Phase.UNIDENTIFIED) {
            enter(channel, Phase.IN_TOMCAT);
        }
    }

    /** Staying in a phase does not restart its clock. */
    synchronized void enter(SocketChannel channel, Phase phase) {
        Connection connection = byChannel.get(channel);
        if (connection == null || connection.phase == phase) {
            return;
        }
        in(connection.phase).remove(connection);
        connection.phase = phase;
        connection.sinceNanos = System.nanoTime();
        in(phase).add(connection);
        if (in(Phase.UNIDENTIFIED).size() > MAX_UNIDENTIFIED) {
            disconnect(in(Phase.UNIDENTIFIED).getFirst());
        }
    }

    synchronized void remove(SocketChannel channel) {
        Connection connection = byChannel.remove(channel);
        if (connection != null) {
            in(connection.phase).remove(connection);
        }
    }

    /** Disconnects one client that is not using its connection, if there is any. */
    synchronized void makeRoom() {
        for (Phase phase : List.of(Phase.SILENT, Phase.IDLE)) {
            SequencedSet<Connection> unused = in(phase);
            boolean many = phase == Phase.SILENT && unused.size() > MANY_SILENT;
            if (many || (!unused.isEmpty() && unused.getFirst().hasWaited(MIN_IDLE))) {
                disconnect(unused.getFirst());
                return;
            }
        }
    }

    /** Also forgets the connections that Tomcat has closed by its own timeouts. */
    synchronized void enforceDeadline() {
        for (Connection connection : List.copyOf(byChannel.values())) {
            boolean travelling = connection.phase == Phase.UNIDENTIFIED || connection.phase == Phase.TRANSFERRING;
            if (!connection.channel.isOpen() || (travelling && connection.hasWaited(deadline))) {
                disconnect(connection);
            } else if (connection.phase == Phase.IN_TOMCAT && connection.hasWaited(MAX_IN_TOMCAT)) {
                enter(connection.channel, Phase.UNIDENTIFIED);
            }
        }
    }

    /** Tomcat then meets the end of the stream, and closes the connection on the thread that has its buffers. */
    private void disconnect(Connection connection) {
        remove(connection.channel);
        try {
            connection.channel.shutdownInput().shutdownOutput();
        } catch (IOException _) {
            // It is closed already.
        }
    }

    private SequencedSet<Connection> in(Phase phase) {
        return Objects.requireNonNull(byPhase.get(phase));
    }
}
