package dev.payonce.dev.process;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Ports on loopback. */
public final class Ports {
    public static final String HOST = "127.0.0.1";

    // Below the range for outgoing connections, one of which could take the port while its server restarts.
    private static final int FIRST = 20_000;
    private static final int COUNT = 12_000;
    private static final AtomicInteger NEXT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

    private Ports() {}

    /** A port on which nothing listens, and a different one on each call. */
    public static synchronized int free() {
        for (int tries = 0; tries < COUNT; tries++) {
            int port = FIRST + NEXT.getAndIncrement() % COUNT;
            if (isFree(port)) {
                return port;
            }
        }
        throw new StackException("No port is free.");
    }

    /** The first of this many ports in a row, none of which a later call returns. Only the first is known to be free. */
    public static synchronized int freeRange(int count) {
        int first = free();
        NEXT.addAndGet(count - 1);
        return first;
    }

    public static URI url(int port) {
        return URI.create("http://" + HOST + ":" + port);
    }

    public static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
