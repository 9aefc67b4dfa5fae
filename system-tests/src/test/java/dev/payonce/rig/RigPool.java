package dev.payonce.rig;

import dev.payonce.rig.Rig.Role;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Hands a rig in this JVM from one test class to the next, since starting one costs as much as a dozen tests. */
public final class RigPool {
    /** The next class starts at once. If it needs no such rig, this one's loops would only use up the cores. */
    private static final Duration MAX_IDLE = Duration.ofSeconds(2);

    private static final Queue<Rig> IDLE = new ConcurrentLinkedQueue<>();

    private RigPool() {}

    /** A rig of two APIs, a relay and a worker, which only the caller uses until it gives it back. */
    public static Rig borrow(Host host, Path log) {
        for (Rig rig : List.copyOf(IDLE)) {
            if (rig.host().equals(host) && IDLE.remove(rig)) {
                rig.logTo(log);
                return rig;
            }
        }
        Rig rig = new Rig(log, Parts.chosen(), host, null);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> close(rig)));
        List.of(Role.API, Role.API, Role.RELAY, Role.WORKER).forEach(rig::add);
        return rig;
    }

    public static void giveBack(Rig rig) {
        IDLE.add(rig);
        Thread.startVirtualThread(() -> {
            Await.pause(MAX_IDLE);
            if (IDLE.remove(rig)) {
                close(rig);
            }
        });
    }

    private static void close(Rig rig) {
        try {
            rig.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
