package dev.payonce.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.dev.parts.Postgres;
import dev.payonce.dev.process.Ports;
import dev.payonce.rig.Slow;
import dev.payonce.schema.DatabaseUrl;
import dev.payonce.schema.ServerWait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.ds.PGSimpleDataSource;

/** Every program's first connection, to a PostgreSQL whose certificate is under a private root, as on RDS. */
@Slow
class DatabaseConnectionTest {
    private static final String UNVERIFIED = "The server's certificate cannot be verified.";

    @TempDir
    private static Path folder;

    private static Postgres postgres;
    private static String url;

    private final List<String> waits = new ArrayList<>();

    @BeforeAll
    static void startServer() throws IOException {
        certificate("root");
        certificate("other");
        certificate("server", "-CA", "root.pem", "-CAkey", "root.key", "-addext", "subjectAltName=IP:127.0.0.1");
        Files.setPosixFilePermissions(folder.resolve("server.key"), PosixFilePermissions.fromString("rw-------"));
        // RDS's bundle has many roots, and the right one is not the first.
        Files.writeString(
                folder.resolve("bundle.pem"),
                Files.readString(folder.resolve("other.pem")) + Files.readString(folder.resolve("root.pem")));
        postgres = Postgres.start(
                Ports.free(),
                folder.resolve("postgres"),
                _ -> {},
                "ssl=on",
                "ssl_cert_file=" + folder.resolve("server.pem"),
                "ssl_key_file=" + folder.resolve("server.key"));
        url = postgres.database("payonce").ownerUrl();
    }

    @AfterAll
    static void stopServer() {
        postgres.close();
    }

    @Test
    void onlyTheRightRootAndHostNamePassAndTheOthersFailAtOnce() throws SQLException {
        new ServerWait(waits::add).forDatabase(url + trusting("bundle.pem"));

        assertRefused(url + trusting("other.pem"), UNVERIFIED, "certification path");
        assertRefused(url + trusting("missing.pem"), UNVERIFIED, "missing.pem");
        assertRefused(url.replace("@127.0.0.1", "@localhost") + trusting("bundle.pem"), UNVERIFIED, "localhost");
        // As through RDS Proxy, with the JDK's roots.
        assertRefused(url + "?sslmode=verify-full&sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory", UNVERIFIED);
    }

    @Test
    void aWrongPasswordDatabaseOrParameterFailsAtOnce() {
        assertRefused(url.replace("@", "wrong@"), "password authentication failed");
        assertRefused(url + "_missing", "does not exist");
        assertRefused(url + "?sslmode=strict", "sslmode");
    }

    @Test
    void aPoolsShortWaitDoesNotAbandonASlowLogin() throws SQLException {
        PGSimpleDataSource source = DatabaseUrl.dataSource(url);
        source.setOptions("-c post_auth_delay=2");
        source.setLoginTimeout(1);

        try (Connection connection = source.getConnection()) {
            assertThat(connection.isClosed()).isFalse();
        }
    }

    private void assertRefused(String badUrl, String... reasons) {
        assertThatThrownBy(() -> new ServerWait(waits::add).forDatabase(badUrl)).hasMessageContainingAll(reasons);
        assertThat(waits).isEmpty();
    }

    private static String trusting(String roots) {
        return "?sslmode=verify-full&sslrootcert=" + folder.resolve(roots);
    }

    private static void certificate(String name, String... options) throws IOException {
        String command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
                + " -subj /CN=%1$s -keyout %1$s.key -out %1$s.pem".formatted(name);
        try (Terminal terminal = new Terminal(folder)) {
            terminal.run(Stream.concat(Stream.of(command.split(" ")), Stream.of(options))
                    .toArray());
        }
    }
}
