package dev.payonce.dev;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.payonce.dev.process.PrivateFiles;
import dev.payonce.dev.process.StackException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/**
 * The folder that one {@code dev} at a time keeps its state in.
 *
 * @param lock kept until the process ends, however it ends
 */
record DataFolder(Path path, FileChannel lock) {
    private static final String IGNORE_ALL = "*";

    static DataFolder open(Path given) {
        Path path = given.toAbsolutePath().normalize();
        try {
            Files.createDirectories(path);
            if (!PrivateFiles.keep(path.resolve(".gitignore"), IGNORE_ALL + "\n")
                    .strip()
                    .equals(IGNORE_ALL)) {
                throw new StackException(path + " belongs to something else, so give --data a folder of its own.");
            }
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
            FileChannel lock = FileChannel.open(path.resolve("lock"), CREATE, WRITE);
            if (lock.tryLock() == null) {
                throw new StackException(
                        "Another dev is already running on " + path + ", so stop it or choose another --data.");
            }
            return new DataFolder(path, lock);
        } catch (IOException | UncheckedIOException e) {
            throw new StackException("--data must be a folder that you can write to, and " + path + " is not.", e);
        }
    }

    /** The given key, which is remembered; or else the last one; or else a new one. */
    String apiKey(@Nullable String given) {
        Path file = path.resolve("api-key");
        if (given != null) {
            PrivateFiles.write(file, given);
        }
        return PrivateFiles.keep(file, Accounts.newKey());
    }

    String demoKey() {
        return PrivateFiles.keep(path.resolve("demo-key"), Accounts.newKey());
    }

    String adminPassword() {
        return PrivateFiles.keep(path.resolve("admin-password"), PrivateFiles.randomHex());
    }

    String gatewayWebhookSecret() {
        return PrivateFiles.keep(path.resolve("gateway-webhook-secret"), "whsec_" + PrivateFiles.randomHex());
    }
}
