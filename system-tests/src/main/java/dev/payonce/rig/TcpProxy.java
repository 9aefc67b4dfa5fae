package dev.payonce.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.function.IntSupplier;

/** Listens on loopback, and pairs each connection with a new one to a server on loopback. */
public final class TcpProxy implements AutoCloseable {
    private static final int BACKLOG = 256;

    /** Copies the bytes between the two sockets, which are closed when it returns. */
    public interface Link {
        void carry(Socket client, Socket server) throws IOException;
    }

    private final IntSupplier serverPort;
    private final Link link;
    private final ServerSocket listener;

    /** The server's port is asked for with each connection. */
    public TcpProxy(IntSupplier serverPort, Link link) {
        this.serverPort = serverPort;
        this.link = link;
        try {
            listener = new ServerSocket(0, BACKLOG, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Thread.startVirtualThread(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                Socket client = listener.accept();
                Thread.startVirtualThread(() -> serve(client));
            } catch (IOException closed) {
                // The loop ends if the listener has been closed.
            }
        }
    }

    private void serve(Socket client) {
        try (client;
                Socket server = new Socket(Proxy.NO_PROXY)) {
            server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), serverPort.getAsInt()));
            link.carry(client, server);
        } catch (IOException serverAway) {
            // The client sees its connection close.
        }
    }

    /** Takes no more connections. The open ones go on. */
    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
