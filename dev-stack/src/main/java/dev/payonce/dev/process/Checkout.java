package dev.payonce.dev.process;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;

/** Where the built programs are. */
public final class Checkout {
    private Checkout() {}

    /** The launcher names the root; a test runs in its module's folder, one below. */
    public static Path root() {
        return Path.of(System.getProperty("payonce.home", ".."))
                .toAbsolutePath()
                .normalize();
    }

    /** The largest heap that the launcher gives the module's program, such as {@code 256m}. */
    static Optional<String> heap(String module) {
        try (Reader file = Files.newBufferedReader(root().resolve("ops", "heap.properties"))) {
            Properties heaps = new Properties();
            heaps.load(file);
            return Optional.ofNullable(heaps.getProperty(module));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Path jar(String module) {
        Path jar = root().resolve(module, "target", module + ".jar");
        if (!Files.exists(jar)) {
            throw new StackException(jar + " has not been built.");
        }
        return jar;
    }
}
