package dev.payonce.bench.systems;

import dev.payonce.bench.host.Jcmd;
import java.nio.file.Path;

/** Profiles the services of a system that is not frozen. */
public final class FlightRecorder {
    private FlightRecorder() {}

    public static void start(RunningSystem system) {
        system.services().values().forEach(service -> Jcmd.run(service, "JFR.start name=bench settings=profile"));
    }

    public static void save(RunningSystem system, Path folder) {
        system.services()
                .forEach((role, service) -> Jcmd.run(
                        service,
                        "JFR.stop name=bench filename=\"" + folder.resolve(system.name() + "-" + role + ".jfr")
                                + "\""));
    }
}
