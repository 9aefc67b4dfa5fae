package dev.payonce.dev.parts;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.payonce.dev.process.Child;
import dev.payonce.dev.process.Ports;
import dev.payonce.dev.process.PrivateFiles;
import dev.payonce.dev.process.StackException;
import dev.payonce.schema.DatabaseUrl;
import dev.payonce.schema.Migration;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.io.file.PathUtils;

/** A durable PostgreSQL on loopback. Its data and its random passwords stay in the folder that it is given. */
public final class Postgres implements AutoCloseable {
    public static final String SERVICE_ROLE = "payonce_service";

    /** PostgreSQL's fast shutdown. After SIGTERM it would wait for every client to leave. */
    public static final String STOP_SIGNAL = "INT";

    private static final String OWNER = "postgres";
    private static final Set<String> ALREADY_EXISTS = Set.of("42710", "42P04");

    /** Every setting except the address and the port. */
    public static final List<String> SETTINGS = List.of(
            "fsync=on",
            "synchronous_commit=on",
            "autovacuum_naptime=15s",
            "shared_buffers=256MB",
            "max_connections=200",
            "max_wal_size=2GB",
            "shared_preload_libraries=pg_stat_statements",
            "timezone=UTC",
            "log_line_prefix=",
            "log_checkpoints=off",
            // A failed statement, or the detail of its error, can quote a payment or a password.
            "log_min_error_statement=panic",
            "log_error_verbosity=terse");
    // With no valid locale the server does not start on macOS.
    private static final Map<String, String> ENVIRONMENT = Map.of("LC_ALL", "C");

    private final int port;
    private final Path data;
    private final String ownerPassword;
    private final String servicePassword;
    private final Child child;

    /** Starts it, and returns once it takes connections. Each setting is {@code name=value}. */
    public static Postgres start(int port, Path folder, Consumer<String> output, String... settings) {
        Postgres postgres = new Postgres(port, folder, output, List.of(settings), List.of());
        try {
            postgres.child.awaitReady();
        } catch (RuntimeException e) {
            postgres.kill();
            throw e;
        }
        return postgres;
    }

    /** Starts it under a command prefix, and does not wait. */
    public Postgres(int port, Path folder, Consumer<String> output, List<String> settings, List<String> prefix) {
        this.port = port;
        data = folder.toAbsolutePath().resolve("data");
        try {
            Files.createDirectories(folder);
            Path ownerPasswordFile = data.resolveSibling("owner-password");
            ownerPassword = PrivateFiles.keep(ownerPasswordFile, PrivateFiles.randomHex());
            servicePassword = PrivateFiles.keep(data.resolveSibling("service-password"), PrivateFiles.randomHex());
            if (!Files.exists(data)) {
                initialize(data, ownerPasswordFile);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<String> command = new ArrayList<>(prefix);
        command.addAll(PostgresBinaries.command("postgres"));
        command.addAll(List.of("-D", data.toString(), "-p", Integer.toString(port)));
        command.addAll(List.of("--listen_addresses=" + Ports.HOST, "--unix_socket_directories="));
        SETTINGS.forEach(setting -> command.add("--" + setting));
        settings.forEach(setting -> command.add("--" + setting));
        removeStaleLock();
        child = new Child(new Child.Launch("PostgreSQL", command, ENVIRONMENT, this::isReady, STOP_SIGNAL), output);
    }

    /** Creates the database unless it exists, and migrates it. */
    public synchronized Database database(String name) {
        return database(port, ownerPassword, servicePassword, name);
    }

    /** The same on any server on loopback whose superuser is {@code postgres}. */
    public static Database database(int port, String ownerPassword, String servicePassword, String name) {
        Database database =
                new Database(url(port, OWNER, ownerPassword, name), url(port, SERVICE_ROLE, servicePassword, name));
        create(
                url(port, OWNER, ownerPassword, "postgres"),
                "role " + SERVICE_ROLE + " login password '" + servicePassword + "'",
                "database \"" + name + "\"");
        Migration.run(database.ownerUrl(), SERVICE_ROLE);
        create(database.ownerUrl(), "extension if not exists pg_stat_statements");
        return database;
    }

    public int port() {
        return port;
    }

    /** The folder of its tables and its WAL. */
    public Path data() {
        return data;
    }

    /** The postmaster's pid. */
    public long pid() {
        return child.pid();
    }

    /** The postmaster. */
    public Child child() {
        return child;
    }

    /** {@code kill -9} of the postmaster and every backend. */
    public void kill() {
        child.kill();
    }

    /** Starts it again, and returns once it has recovered. */
    public void start() {
        child.start().awaitReady();
    }

    @Override
    public void close() {
        child.stop();
    }

    // initdb works in a temporary folder, so that a start that is killed halfway leaves no broken cluster.
    private static void initialize(Path data, Path passwordFile) throws IOException {
        Path draft = Files.createTempDirectory(data.getParent(), "initdb-");
        List<String> command = new ArrayList<>(PostgresBinaries.command("initdb"));
        command.addAll(List.of(
                "--pgdata=" + draft,
                "--username=" + OWNER,
                "--pwfile=" + passwordFile,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C"));
        Child initdb = new Child(new Child.Launch("initdb", command, ENVIRONMENT, () -> true, "TERM"), _ -> {});
        if (initdb.awaitExit() != 0) {
            PathUtils.deleteDirectory(draft);
            throw initdb.failure("could not create the database's files");
        }
        Files.move(draft, data, ATOMIC_MOVE);
    }

    // PostgreSQL takes any process with the recorded pid for a live server, even a zombie or another program.
    private void removeStaleLock() {
        boolean inUse = lockFile().stream()
                .limit(1)
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
                .anyMatch(process -> process.info().command().orElse("").endsWith("/postgres"));
        if (!inUse) {
            data.resolve("postmaster.pid").toFile().delete();
        }
    }

    // Reads the lock file, as pg_ctl does, because each connection that came too early would log an error.
    private boolean isReady() {
        List<String> lines = lockFile();
        return !lines.isEmpty()
                && lines.getFirst().equals(Long.toString(pid()))
                && lines.getLast().strip().equals("ready");
    }

    private List<String> lockFile() {
        try {
            return Files.readAllLines(data.resolve("postmaster.pid"));
        } catch (IOException none) {
            return List.of();
        }
    }

    private static void create(String url, String... objects) {
        try (Connection connection = DatabaseUrl.dataSource(url).getConnection();
                Statement statement = connection.createStatement()) {
            // Finding that one exists is no error worth a line in the log.
            statement.execute("set log_min_messages = fatal");
            for (String object : objects) {
                try {
                    statement.execute("create " + object);
                } catch (SQLException e) {
                    if (!ALREADY_EXISTS.contains(e.getSQLState())) {
                        throw e;
                    }
                }
            }
        } catch (SQLException e) {
            throw new StackException("Could not set up the database: " + e.getMessage(), e);
        }
    }

    private static String url(int port, String user, String password, String database) {
        return "postgresql://%s:%s@%s:%d/%s".formatted(user, password, Ports.HOST, port, database);
    }
}
