package dev.payonce.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;

/**
 * The files of a migrated database, made once for the JVM. Each copy gets a server of its own, because databases on one
 * server share transaction ids: one test's open transaction would hold back the event feed of every other.
 */
final class DatabaseTemplate {
    private static final Path FOLDER = create();

    private DatabaseTemplate() {}

    static LocalPostgres startCopy(Path folder, Consumer<String> log) {
        LocalPostgres.copyFiles(FOLDER, folder);
        return new LocalPostgres(folder, log);
    }

    private static Path create() {
        try {
            Path folder = Files.createTempDirectory("payonce-template-");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtils.deleteQuietly(folder.toFile())));
            try (LocalPostgres server = new LocalPostgres(folder, _ -> {})) {
                server.database(Rig.DATABASE);
            }
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
