package dev.payonce.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The append-only file of changes. With no folder it keeps nothing. */
final class Journal implements Closeable {
    private final @Nullable RandomAccessFile file;

    Journal(@Nullable Path folder) throws IOException {
        var path = folder == null ? null : Files.createDirectories(folder).resolve("journal.ndjson");
        file = path == null ? null : new RandomAccessFile(path.toFile(), "rw");
        if (file != null) {
            if (file.getChannel().tryLock() == null) {
                throw new IOException("Another simulator is using " + folder);
            }
            dropTornLine(file);
        }
    }

    /** A line without its newline was never answered, and the next one must not be appended to it. */
    private static void dropTornLine(RandomAccessFile file) throws IOException {
        long end = file.length();
        for (; end > 0; end--) {
            file.seek(end - 1);
            if (file.read() == '\n') {
                break;
            }
        }
        file.setLength(end);
    }

    /** Leaves the file's position at its end, ready for {@link #append}. */
    void replay(Consumer<Change> reader) throws IOException {
        if (file != null && file.length() > 0) {
            file.seek(0);
            // Through the one descriptor, left open: closing any descriptor of the file would release its lock.
            var lines = new BufferedReader(Channels.newReader(file.getChannel(), UTF_8));
            lines.lines().forEach(line -> reader.accept(Json.MAPPER.readValue(line, Change.class)));
        }
    }

    void append(Change change) {
        if (file != null) {
            var json = Json.bytes(change);
            var line = Arrays.copyOf(json, json.length + 1);
            line[json.length] = '\n';
            try {
                file.write(line);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
