package dev.payonce.bench;

import dev.payonce.dev.Child;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** Profiles the services of a system that is not frozen. */
final class FlightRecorder {
    private static final String JCMD =
            Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    private static final Duration LIMIT = Duration.ofMinutes(1);

    private FlightRecorder() {}

    static void start(Pipeline pipeline) {
        pipeline.services().values().forEach(service -> jcmd(service, "JFR.start name=bench settings=profile"));
    }

    static void save(Pipeline pipeline, Path folder) {
        pipeline.services()
                .forEach((role, service) -> jcmd(
                        service,
                        "JFR.stop name=bench filename=\"" + folder.resolve(pipeline.name() + "-" + role + ".jfr")
                                + "\""));
    }

    private static void jcmd(Child service, String command) {
        try {
            Process jcmd = new ProcessBuilder(JCMD, Long.toString(service.pid()), command)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            if (!jcmd.waitFor(LIMIT) || jcmd.exitValue() != 0) {
                throw new BenchException("jcmd failed on " + command + ".");
            }
        } catch (IOException | InterruptedException e) {
            throw new BenchException("Could not run jcmd: " + e.getMessage() + ".");
        }
    }
}
