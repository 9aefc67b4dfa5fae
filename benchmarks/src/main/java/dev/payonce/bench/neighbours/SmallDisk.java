package dev.payonce.bench.neighbours;

import dev.payonce.bench.host.BenchException;
import dev.payonce.bench.host.Command;
import dev.payonce.bench.host.RunFiles;
import dev.payonce.dev.parts.Postgres;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/** A tmpfs that PostgreSQL's files can move to, and that can then be filled. Mounting it needs root on Linux. */
final class SmallDisk {
    /** Room for the WAL to grow until the disk is filled. */
    private static final long SPARE_BYTES = 128 << 20;

    private final Postgres postgres;
    private final Path folder =
            RunFiles.FOLDER.resolve("small-disk-" + ProcessHandle.current().pid());
    private final Path ballast = folder.resolve("ballast");
    private final Thread unmountOnExit;

    /** Throws a {@link BenchException} if it cannot be mounted. */
    SmallDisk(Postgres postgres) {
        this.postgres = postgres;
        long bytes = FileUtils.sizeOfDirectory(postgres.data().toFile()) + SPARE_BYTES;
        folder.toFile().mkdir();
        try {
            Command.run("mount", "-t", "tmpfs", "-o", "mode=700,size=" + bytes, "tmpfs", folder.toString());
        } catch (BenchException refused) {
            folder.toFile().delete();
            throw refused;
        }
        unmountOnExit = new Thread(() -> {
            postgres.kill();
            unmount();
        });
        Runtime.getRuntime().addShutdownHook(unmountOnExit);
    }

    void moveDatabaseHere() {
        postgres.close();
        Command.run("mv", postgres.data().toString(), dataHere());
        Command.run("ln", "-s", dataHere(), postgres.data().toString());
        postgres.start();
    }

    /** Also unmounts the disk. */
    void moveDatabaseBack() {
        postgres.close();
        Command.run("rm", postgres.data().toString());
        Command.run("mv", dataHere(), postgres.data().toString());
        postgres.start();
        Runtime.getRuntime().removeShutdownHook(unmountOnExit);
        unmount();
    }

    void fill() {
        byte[] zeros = new byte[1 << 16];
        try (OutputStream out = Files.newOutputStream(ballast)) {
            while (true) {
                out.write(zeros);
            }
        } catch (IOException e) {
            if (folder.toFile().getUsableSpace() > 0) {
                throw new UncheckedIOException(e);
            }
        }
    }

    void free() {
        Command.run("rm", ballast.toString());
    }

    private String dataHere() {
        return folder.resolve("data").toString();
    }

    private void unmount() {
        Command.run("umount", folder.toString());
        folder.toFile().delete();
    }
}
