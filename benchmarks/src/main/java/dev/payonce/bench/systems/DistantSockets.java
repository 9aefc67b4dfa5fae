package dev.payonce.bench.systems;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.concurrent.locks.LockSupport;
import javax.net.SocketFactory;

/**
 * Sockets for the PostgreSQL driver that wait a millisecond before each request. A proxy would spend CPU on every round
 * trip, and so count against the designs that make many.
 */
public final class DistantSockets extends SocketFactory {
    private static final long ROUND_TRIP_NANOS = 1_000_000;

    @Override
    public Socket createSocket() {
        return new Socket() {
            @Override
            public OutputStream getOutputStream() throws IOException {
                return new Delayed(super.getOutputStream());
            }
        };
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw unused();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        throw unused();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw unused();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        throw unused();
    }

    private static UnsupportedOperationException unused() {
        return new UnsupportedOperationException("The driver connects its sockets itself.");
    }

    /** The driver flushes once for each round trip. */
    private static final class Delayed extends FilterOutputStream {
        private boolean withinRequest;

        Delayed(OutputStream out) {
            super(out);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (!withinRequest) {
                withinRequest = true;
                long due = System.nanoTime() + ROUND_TRIP_NANOS;
                while (due - System.nanoTime() > 0) {
                    LockSupport.parkNanos(due - System.nanoTime());
                }
            }
            out.write(bytes, offset, length);
        }

        @Override
        public void flush() {
            withinRequest = false;
        }
    }
}
