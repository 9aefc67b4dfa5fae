package dev.payonce.bench;

import java.nio.file.Path;

/** Profiles the services of a system that is not frozen. */
final class FlightRecorder {
    private FlightRecorder() {}

    static void start(Pipeline pipeline) {
        pipeline.services().values().forEach(service -> Jcmd.run(service, "JFR.start name=bench settings=profile"));
    }

    static void save(Pipeline pipeline, Path folder) {
        pipeline.services()
                .forEach((role, service) -> Jcmd.run(
                        service,
                        "JFR.stop name=bench filename=\"" + folder.resolve(pipeline.name() + "-" + role + ".jfr")
                                + "\""));
    }
}
