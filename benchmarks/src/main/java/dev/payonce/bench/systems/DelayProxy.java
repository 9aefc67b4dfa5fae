package dev.payonce.bench.systems;

import dev.payonce.dev.process.Ports;
import dev.payonce.rig.Await;
import dev.payonce.rig.TcpProxy;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/** Delays each request to a server on loopback. It parses nothing: a request is whatever follows an answer. */
final class DelayProxy {
    private static final int BUFFER_BYTES = 16 << 10;

    private DelayProxy() {}

    /** Returns its URL. It serves until this process ends. */
    static URI start(int serverPort, Duration delay) {
        TcpProxy proxy = new TcpProxy(() -> serverPort, (client, server) -> {
            AtomicBoolean answered = new AtomicBoolean(true);
            Thread.startVirtualThread(() -> copy(server, client, () -> answered.set(true)));
            copy(client, server, () -> {
                if (answered.getAndSet(false)) {
                    Await.pause(delay);
                }
            });
        });
        return Ports.url(proxy.port());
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
