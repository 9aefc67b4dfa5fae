package dev.payonce.rig;

import dev.payonce.dev.parts.Database;
import dev.payonce.dev.parts.Postgres;
import dev.payonce.dev.process.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;

/** PostgreSQL as a child process, with its files in the rig's folder. */
public final class LocalPostgres implements DatabaseServer {
    private final Path folder;
    private final Postgres server;

    /** Starts on the folder's {@code data}, or on new files if there is none. Each setting is {@code name=value}. */
    public LocalPostgres(Path folder, Consumer<String> log, String... settings) {
        this.folder = folder;
        this.server = Postgres.start(Ports.free(), folder, log, settings);
    }

    public Path data() {
        return folder.resolve("data");
    }

    /** A folder for another server with the same passwords. It is deleted with the rig. */
    public Path folderForAnother() {
        try {
            Path other = Files.createTempDirectory(folder, "server-");
            for (String name : List.of("owner-password", "service-password")) {
                Files.copy(folder.resolve(name), other.resolve(name));
            }
            return other;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts a streaming replica, which the caller closes. Each setting is {@code name=value}. */
    public Postgres replicate(Consumer<String> log, String... settings) {
        String owner = database(Rig.DATABASE).ownerUrl();
        try (Sql sql = new Sql(owner)) {
            // A replica that was away must find the log that it missed.
            sql.run("alter system set wal_keep_size = '1GB'");
            sql.run("alter system set primary_conninfo = '" + owner + "'");
        }
        server.close();
        try {
            Path replica = Files.createDirectory(folder.resolve("replica"));
            copy("data", "replica/data");
            Files.createFile(replica.resolve("data", "standby.signal"));
            server.start();
            return Postgres.start(Ports.free(), replica, log, settings);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public int port() {
        return server.port();
    }

    @Override
    public Database database(String name) {
        return server.database(name);
    }

    @Override
    public void kill() {
        server.kill();
    }

    @Override
    public void start() {
        server.start();
    }

    @Override
    public void backUp() {
        server.kill();
        copy("data", "backup");
        server.start();
    }

    @Override
    public void restore() {
        server.kill();
        copy("backup", "data");
        server.start();
    }

    @Override
    public void close() {
        server.close();
    }

    /** Copies what is in one folder into another, with the permissions that PostgreSQL insists on. */
    static void copyFiles(Path from, Path to) {
        try {
            Process copy = new ProcessBuilder("cp", "-a", from + "/.", to.toString()).start();
            if (copy.onExit().join().exitValue() != 0) {
                throw new IOException("Could not copy " + from + ".");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void copy(String from, String to) {
        FileUtils.deleteQuietly(folder.resolve(to).toFile());
        copyFiles(folder.resolve(from), folder.resolve(to));
    }
}
