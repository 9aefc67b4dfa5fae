package dev.payonce.bench.host;

import dev.payonce.dev.process.Checkout;
import java.nio.file.Path;

/** Where a run keeps its files. Not the temporary folder, which may be in memory, where fsync costs nothing. */
public final class RunFiles {
    public static final Path FOLDER = Checkout.root().resolve("benchmarks", "target");
    public static final Path LOG = FOLDER.resolve("bench.log");

    private RunFiles() {}
}
