package dev.payonce.bench.rounds;

import dev.payonce.bench.load.Load;
import dev.payonce.bench.report.Figures;
import dev.payonce.bench.systems.RunningSystem;
import java.time.Duration;

/** The API alone, with the relay and the worker frozen. It leaves a backlog, which {@link Drain} then uses. */
final class Accept {
    private Accept() {}

    static Load.Burst buildBacklog(RunningSystem system, Duration scale) {
        system.thawOnlyApi();
        return system.load()
                .postFor(Load.CONCURRENT_CLIENTS, scale.multipliedBy(2).dividedBy(5));
    }

    static void oneClient(RunningSystem system, Duration scale, Figures figures) {
        system.reset();
        system.thawOnlyApi();
        figures.add(
                "lone_accepts_per_second",
                system.load().postFor(1, scale.dividedBy(5)).perSecond());
    }

    static void manyClients(RunningSystem system, Duration scale, Figures figures) {
        system.countCommits(figures);
        figures.add("accepts_per_second", buildBacklog(system, scale).perSecond());
    }
}
