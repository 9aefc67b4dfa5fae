package dev.payonce.bench;

import dev.payonce.bench.designs.Library;
import dev.payonce.bench.designs.Payonce;
import dev.payonce.bench.designs.Textbook;
import dev.payonce.bench.host.BenchException;
import dev.payonce.bench.host.Machine;
import dev.payonce.bench.host.RunFiles;
import dev.payonce.bench.load.Load;
import dev.payonce.bench.load.Until;
import dev.payonce.bench.neighbours.Neighbours;
import dev.payonce.bench.report.Chart;
import dev.payonce.bench.report.Results;
import dev.payonce.bench.rounds.Rounds;
import dev.payonce.bench.systems.Design;
import dev.payonce.bench.systems.FlightRecorder;
import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.bench.systems.SharedServers;
import dev.payonce.bench.trials.Trials;
import dev.payonce.dev.cli.Arguments;
import dev.payonce.dev.process.StackException;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;

/** {@code ./payonce bench}. */
public final class Bench {

    static final List<Design> DESIGNS =
            List.of(new Payonce(), new Textbook(), Library.NAMASTACK, Library.MODULITH, Library.DB_SCHEDULER);

    private static final Duration WARM_UP_BURST = Duration.ofSeconds(4);

    private Bench() {}

    public static void main(String[] args) throws IOException {
        if (Arguments.printHelpIfAsked(new Options(), List.of(args))) {
            return;
        }
        LoggingSystem.get(Bench.class.getClassLoader()).setLogLevel(LoggingSystem.ROOT_LOGGER_NAME, LogLevel.ERROR);
        Results results = new Results();
        try {
            run(Options.parse(List.of(args)), results);
        } catch (RuntimeException | AssertionError e) {
            if (!results.series().isEmpty()) {
                System.err.printf("%nUntil it failed:%n%s%n%n", results.table());
            }
            if (!(e instanceof BenchException || e instanceof StackException)) {
                throw e;
            }
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    private static void run(Options options, Results results) throws IOException {
        System.err.printf("Starting; the processes log to %s%n", RunFiles.LOG);
        try (SharedServers servers = new SharedServers(options.network(), Trials.postgresSettings(options.trials()))) {
            if (options.neighbours().isEmpty()) {
                compare(options, servers, results);
            } else {
                Neighbours.run(options.neighbours(), servers, options.sizes(), results);
            }
            System.out.printf(
                    "The ledger shows each of the %,d acknowledged payments charged once.%n",
                    servers.audit().check());
        }
        if (options.json != null) {
            Files.writeString(options.json, results.json());
        }
        if (options.chart != null) {
            Files.writeString(
                    options.chart,
                    Chart.svg(
                            "Payments a second, from POST to outcome",
                            results.series().stream()
                                    .filter(series -> series.benchmark().equals(Rounds.RIVALS)
                                            && series.metric().equals("payments_per_second"))
                                    .toList()));
        }
    }

    private static void compare(Options options, SharedServers servers, Results results) {
        List<RunningSystem> systems = new ArrayList<>();
        for (Design design : options.designs()) {
            if (!options.measures(design)) {
                continue;
            }
            RunningSystem system = new RunningSystem(design, servers);
            systems.add(system);
            System.err.printf(
                    "Warming up %s for %d s%n",
                    design.name(), options.sizes().warmup().toSeconds());
            warmUp(system, options.sizes().warmup());
            if (options.jfr != null) {
                FlightRecorder.start(system);
            }
            system.freeze();
        }
        if (systems.isEmpty()) {
            throw new BenchException("Those benchmarks measure none of those systems.");
        }
        Rounds.run(options.benchmarks(), systems, options.sizes(), results);
        if (systems.getFirst().design() instanceof Payonce) {
            Trials.run(options.trials(), systems.getFirst(), options.sizes(), results);
        }
        for (RunningSystem system : systems) {
            system.reset();
            if (options.jfr != null) {
                FlightRecorder.save(system, options.jfr);
            }
            system.recordPeakMemory(results.of("memory", system.name()));
            system.freeze();
        }
        System.out.printf(
                "%n%s%n%s%n",
                results.table(),
                Machine.describe() + "; " + systems.getFirst().tables().describe() + ".");
    }

    private static void warmUp(RunningSystem system, Duration time) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < time.toNanos()) {
            system.saturate(Collections.min(List.of(WARM_UP_BURST, time)));
            system.load()
                    .post(
                            Load.CONCURRENT_CLIENTS,
                            system.network().choose(400, Load.CONCURRENT_CLIENTS),
                            Until.OUTCOME);
            system.settle();
        }
        system.reset();
    }
}
