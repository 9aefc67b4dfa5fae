package dev.payonce.api.http;

import dev.payonce.api.http.OpenConnections.Phase;
import dev.payonce.platform.PeriodicTask;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.tomcat.util.net.NioChannel;
import org.apache.tomcat.util.net.NioEndpoint;
import org.apache.tomcat.util.net.SocketEvent;
import org.apache.tomcat.util.net.SocketProcessorBase;
import org.apache.tomcat.util.net.SocketWrapperBase;

/**
 * A port of Tomcat that reports to {@link OpenConnections}. Tomcat's own timeouts start again with every byte, and it
 * stops accepting when it is full, however little its connections do.
 */
public final class WatchedEndpoint extends NioEndpoint {
    /** A disconnect takes a moment, so room is made this many connections before the limit. */
    private static final int HEADROOM = 32;

    private static final int ACCEPTS_PER_TURN = 8;
    private static final Duration CHECK_EVERY = Duration.ofSeconds(1);

    private record Served(WatchedEndpoint port, SocketChannel channel) {}

    private static final ScopedValue<Served> CURRENT = ScopedValue.newInstance();

    /** Tomcat creates it by its name. */
    public static final class Protocol extends Http11NioProtocol {
        public Protocol() {
            super(new WatchedEndpoint());
        }
    }

    private final OpenConnections open = new OpenConnections(OpenConnections.DEADLINE);
    private final PeriodicTask checks = new PeriodicTask("check the connections", CHECK_EVERY, () -> {
        open.enforceDeadline();
        makeRoomIfFull();
    });

    /** Only the thread that accepts uses it. */
    private int acceptedCount;

    /** Sets the phase of the connection that this thread serves. */
    static void enter(Phase phase) {
        Served served = CURRENT.get();
        served.port().open.enter(served.channel(), phase);
    }

    /** Whether the port that this thread serves is running out of connections. */
    static boolean isCrowded() {
        return CURRENT.get().port().isFull();
    }

    @Override
    protected boolean setSocketOptions(SocketChannel accepted) {
        makeRoomIfFull();
        if (++acceptedCount % ACCEPTS_PER_TURN == 0 && open.isFullOfUnidentified()) {
            letRequestsCatchUp();
        }
        open.add(accepted);
        return super.setSocketOptions(accepted);
    }

    @Override
    protected SocketProcessorBase<NioChannel> createSocketProcessor(
            SocketWrapperBase<NioChannel> socket, SocketEvent event) {
        return new SocketProcessor(socket, event) {
            @Override
            protected void doRun() {
                SocketWrapperBase<NioChannel> served = socketWrapper;
                SocketChannel channel = served.getSocket().getIOChannel();
                open.resume(channel);
                ScopedValue.where(CURRENT, new Served(WatchedEndpoint.this, channel))
                        .run(super::doRun);
                if (served.isClosed()) {
                    open.remove(channel);
                } else {
                    // It keeps its processor if it has stopped in the middle of a head.
                    open.enter(channel, served.getCurrentProcessor() == null ? Phase.IDLE : Phase.UNIDENTIFIED);
                }
            }
        };
    }

    @Override
    public void unbind() throws Exception {
        checks.close();
        super.unbind();
    }

    /**
     * Clients that are disconnected come straight back. Accepted faster than they are served, they would fill the queue
     * of the virtual threads, where another request waits again after each of its statements.
     */
    private static void letRequestsCatchUp() {
        CompletableFuture.runAsync(() -> {}, Thread::startVirtualThread).join();
    }

    private boolean isFull() {
        return getConnectionCount() > getMaxConnections() - HEADROOM;
    }

    private void makeRoomIfFull() {
        if (isFull()) {
            open.makeRoom();
        }
    }
}
