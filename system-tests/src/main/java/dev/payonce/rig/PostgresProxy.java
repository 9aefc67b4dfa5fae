package dev.payonce.rig;

import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;

/** Stands between one service and PostgreSQL, and cuts, silences, slows or traps what passes. */
public final class PostgresProxy implements AutoCloseable {
    private final TcpProxy listener;
    private final Set<PostgresLink> links = ConcurrentHashMap.newKeySet();
    private final Map<Trap, Pattern> traps = new ConcurrentHashMap<>();
    private volatile Duration delay = Duration.ZERO;

    /** The server's port is asked for with each connection. */
    public PostgresProxy(IntSupplier serverPort) {
        listener = new TcpProxy(serverPort, this::carry);
    }

    public int port() {
        return listener.port();
    }

    public int connections() {
        return links.size();
    }

    /** Closes the open connections, and returns how many there were. */
    public int cut() {
        List<PostgresLink> open = List.copyOf(links);
        open.forEach(PostgresLink::close);
        return open.size();
    }

    /** The open connections never carry another byte, and neither end is told. New ones work. */
    public int silence() {
        List<PostgresLink> open = List.copyOf(links);
        open.forEach(PostgresLink::silence);
        return open.size();
    }

    /** Adds this to every statement. */
    public void delay(Duration delay) {
        this.delay = delay;
    }

    /**
     * Traps the next statement whose text, followed by its values, holds a match. After its commit, a statement is
     * trapped only if it returns a row.
     */
    public Trap trap(Trap.Moment moment, String regex) {
        Trap trap = new Trap(moment);
        traps.put(trap, Pattern.compile(regex, Pattern.DOTALL));
        return trap;
    }

    public void heal() {
        delay = Duration.ZERO;
        traps.keySet().forEach(Trap::cut);
        traps.clear();
    }

    Duration delay() {
        return delay;
    }

    boolean hasTraps() {
        return !traps.isEmpty();
    }

    List<Trap> trapsFor(String statement) {
        return traps.entrySet().stream()
                .filter(trap -> trap.getValue().matcher(statement).find())
                .map(Map.Entry::getKey)
                .toList();
    }

    private void carry(Socket client, Socket server) throws IOException {
        PostgresLink link = new PostgresLink(this, client, server);
        links.add(link);
        link.carry();
        links.remove(link);
    }

    @Override
    public void close() {
        listener.close();
        cut();
    }
}
