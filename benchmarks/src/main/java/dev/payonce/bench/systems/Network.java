package dev.payonce.bench.systems;

import dev.payonce.bench.host.RunFiles;
import dev.payonce.dev.parts.Database;
import dev.payonce.dev.process.Program;
import java.time.Duration;
import java.util.Locale;

/** How far the services are from SQS, the database and the gateway. */
public enum Network {
    LOOPBACK,
    /** 20 ms for an SQS call, 1 ms for a round trip to the database and 300 ms for a gateway call. */
    AWS;

    /** With two gateway calls each, these could finish 5,000 payments a second. */
    public static final int DISTANT_SLOTS = 3000;

    static final Duration SQS_CALL = Duration.ofMillis(20);

    public int choose(int onLoopback, int onAws) {
        return this == AWS ? onAws : onLoopback;
    }

    public Duration gatewayCall() {
        return Duration.ofMillis(choose(0, 300));
    }

    String databaseUrl(Database database) {
        return database.serviceUrl() + (this == AWS ? "?socketFactory=" + DistantSockets.class.getName() : "");
    }

    /** Gives a program the class that {@link #databaseUrl} names, and a worker room for the calls that wait. */
    Program adapt(Role role, Program program) {
        if (this == LOOPBACK) {
            return program;
        }
        program.jvmOptions("-Xbootclasspath/a:" + RunFiles.FOLDER.resolve("benchmarks-delay.jar"));
        return role == Role.WORKER
                ? program.jvmOptions("-Xms256m", "-Xmx512m").env("PAYONCE_WORKER_SLOTS", DISTANT_SLOTS)
                : program;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
