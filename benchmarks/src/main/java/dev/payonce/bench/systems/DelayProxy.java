package dev.payonce.bench.systems;

import dev.payonce.bench.host.Pause;
import dev.payonce.dev.process.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/** Delays each request to a server on loopback. It parses nothing: a request is whatever follows an answer. */
final class DelayProxy {
    private static final int BACKLOG = 256;
    private static final int BUFFER_BYTES = 16 << 10;

    private final ServerSocket listener = new ServerSocket(Ports.free(), BACKLOG, InetAddress.getLoopbackAddress());
    private final int serverPort;
    private final Duration delay;

    /** It serves until this process ends. */
    DelayProxy(int serverPort, Duration delay) throws IOException {
        this.serverPort = serverPort;
        this.delay = delay;
        Thread.startVirtualThread(this::accept);
    }

    URI url() {
        return Ports.url(listener.getLocalPort());
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(Proxy.NO_PROXY);
                server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), serverPort));
                AtomicBoolean answered = new AtomicBoolean(true);
                Thread.startVirtualThread(() -> copy(server, client, () -> answered.set(true)));
                Thread.startVirtualThread(() -> copy(client, server, () -> {
                    if (answered.getAndSet(false)) {
                        Pause.of(delay);
                    }
                }));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void copy(Socket from, Socket to, Runnable beforeWrite) {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            byte[] buffer = new byte[BUFFER_BYTES];
            for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
                beforeWrite.run();
                to.getOutputStream().write(buffer, 0, read);
            }
        } catch (IOException closed) {
            // The other direction has ended, and closed both sockets.
        }
    }
}
