package dev.payonce.dev.process;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs a server that is installed on this machine. */
public final class Daemon {
    private Daemon() {}

    /** Looks on the PATH, and in /usr/sbin, which Debian leaves off an ordinary user's PATH. */
    public static Optional<Path> find(String name) {
        return Stream.of((System.getenv("PATH") + File.pathSeparator + "/usr/sbin").split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** Starts it, and returns once it listens on the port. */
    public static Child start(String name, List<String> arguments, int port, Consumer<String> output) {
        List<String> command = new ArrayList<>(
                unprivileged(find(name).orElseThrow(() -> new StackException(name + " is not installed."))));
        command.addAll(arguments);
        return new Child(new Child.Launch(name, command, Map.of(), () -> listens(port), "TERM"), output).awaitReady();
    }

    /** PostgreSQL and PgBouncer refuse to run as root. In a user namespace of its own a program runs as the user nobody. */
    public static List<String> unprivileged(Path program) {
        return new UnixSystem().getUid() == 0
                ? List.of("unshare", "-U", program.toString())
                : List.of(program.toString());
    }

    private static boolean listens(int port) {
        try (var _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }
}
