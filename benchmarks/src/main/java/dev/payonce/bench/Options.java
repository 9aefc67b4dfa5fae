package dev.payonce.bench;

import static dev.payonce.dev.cli.Arguments.requireWithin;

import dev.payonce.bench.designs.Payonce;
import dev.payonce.bench.host.BenchException;
import dev.payonce.bench.neighbours.Neighbour;
import dev.payonce.bench.neighbours.Neighbours;
import dev.payonce.bench.rounds.Benchmark;
import dev.payonce.bench.rounds.Rounds;
import dev.payonce.bench.systems.Design;
import dev.payonce.bench.systems.Network;
import dev.payonce.bench.systems.Sizes;
import dev.payonce.bench.trials.Trial;
import dev.payonce.bench.trials.Trials;
import dev.payonce.dev.cli.Arguments;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The command line of {@code bench}. */
@Command(name = "./payonce bench")
final class Options {
    @Parameters(
            paramLabel = "NAME",
            description = {
                "rivals, accept, drain, latency, slow-gateway, overload, refunds, events, reconcile, billing or pacing;"
                        + " all of them if none is named.",
                "Long ones, which run only if named: idle, snapshot, soak, interfaces, stored.",
                "neighbours, named alone, measures a bystander beside each of many troublesome loads."
            })
    List<String> names = new ArrayList<>();

    @Option(
            names = "--json",
            paramLabel = "FILE",
            converter = WritableFile.class,
            description = "Also write each round's figures to this file")
    @Nullable
    Path json;

    @Option(
            names = "--chart",
            paramLabel = "FILE",
            converter = WritableFile.class,
            description = "Also draw the payments a second of rivals, as SVG")
    @Nullable
    Path chart;

    @Option(names = "--rounds", paramLabel = "N", description = "Rounds of each benchmark (${DEFAULT-VALUE})")
    int rounds = 3;

    @Option(names = "--warmup", paramLabel = "SECONDS", description = "Warm-up of each system (${DEFAULT-VALUE})")
    int warmup = 60;

    @Option(names = "--seconds", paramLabel = "N", description = "The scale of a round (${DEFAULT-VALUE})")
    int seconds = 10;

    @Option(
            names = "--stored",
            paramLabel = "N",
            description = "The payments in the large history of stored and interfaces (${DEFAULT-VALUE})")
    int stored = 10_000_000;

    @Option(
            names = "--hold",
            paramLabel = "SECONDS",
            description = "How long snapshot keeps its snapshot open (${DEFAULT-VALUE})")
    int hold = 600;

    @Option(names = "--soak", paramLabel = "SECONDS", description = "How long soak lasts (${DEFAULT-VALUE})")
    int soak = 1800;

    @Option(
            names = "--load",
            paramLabel = "NAME",
            split = ",",
            completionCandidates = LoadNames.class,
            description = "Only these loads of neighbours: ${COMPLETION-CANDIDATES}. The last two run only if named")
    List<String> loads = new ArrayList<>();

    @Option(
            names = "--outage",
            paramLabel = "SECONDS",
            description = "How long full-disk and database-away last (${DEFAULT-VALUE})")
    int outage = 300;

    @Option(
            names = "--system",
            paramLabel = "NAME",
            split = ",",
            description = "Only these of payonce, textbook, namastack, modulith and db-scheduler")
    List<String> systems = new ArrayList<>();

    @Option(
            names = "--network",
            paramLabel = "aws",
            description = "Add 20 ms to an SQS call, 1 ms to a database round trip and 300 ms to a gateway call")
    String network = "loopback";

    @Option(
            names = "--jfr",
            paramLabel = "DIR",
            description = "Profile each service after its warm-up, into this folder")
    @Nullable
    Path jfr;

    static Options parse(List<String> words) {
        Options options = new Options();
        Arguments.parse(options, words);
        options.validate();
        return options;
    }

    List<Benchmark> benchmarks() {
        return Rounds.ALL.stream()
                .filter(benchmark -> names.isEmpty() || names.contains(benchmark.name()))
                .toList();
    }

    List<Trial> trials() {
        return Trials.ALL.stream().filter(trial -> names.contains(trial.name())).toList();
    }

    /** Empty unless the benchmark is neighbours. */
    List<Neighbour> neighbours() {
        return Neighbour.ALL.stream()
                .filter(_ -> names.contains(Neighbours.NAME))
                .filter(neighbour -> loads.isEmpty() ? !neighbour.isOutage() : loads.contains(neighbour.name()))
                .toList();
    }

    List<Design> designs() {
        return Bench.DESIGNS.stream()
                .filter(design -> systems.isEmpty() || systems.contains(design.name()))
                .toList();
    }

    Network network() {
        return Network.valueOf(network.toUpperCase(Locale.ROOT));
    }

    Sizes sizes() {
        return new Sizes(
                rounds,
                Duration.ofSeconds(warmup),
                Duration.ofSeconds(seconds),
                stored,
                Duration.ofSeconds(hold),
                Duration.ofSeconds(soak),
                Duration.ofSeconds(outage));
    }

    boolean measures(Design design) {
        return (design instanceof Payonce && !trials().isEmpty())
                || benchmarks().stream()
                        .anyMatch(benchmark -> benchmark.measures().test(design));
    }

    private void validate() {
        if (chart != null && !names.isEmpty() && !names.contains(Rounds.RIVALS)) {
            throw new BenchException("--chart needs the benchmark rivals.");
        }
        requireKnown(
                "benchmark",
                names,
                Stream.of(
                                Rounds.ALL.stream().map(Benchmark::name),
                                Trials.ALL.stream().map(Trial::name),
                                Stream.of(Neighbours.NAME))
                        .flatMap(known -> known));
        if (names.contains(Neighbours.NAME) && names.size() > 1) {
            throw new BenchException("neighbours has a stack of its own, so name it alone.");
        }
        if (names.contains(Neighbours.NAME) && jfr != null) {
            throw new BenchException("--jfr cannot go with neighbours, whose loads may end a service.");
        }
        if (!loads.isEmpty() && !names.contains(Neighbours.NAME)) {
            throw new BenchException("--load needs the benchmark neighbours.");
        }
        requireKnown("load", loads, LoadNames.all());
        requireKnown("system", systems, Bench.DESIGNS.stream().map(Design::name));
        requireKnown("network", List.of(network), Stream.of(Network.values()).map(Network::toString));
        requireWithin("--rounds", rounds, 1, 100);
        requireWithin("--warmup", warmup, 0, 600);
        requireWithin("--seconds", seconds, 1, 120);
        requireWithin("--stored", stored, Sizes.MIN_STORED, 100_000_000);
        requireWithin("--hold", hold, 1, 1800);
        requireWithin("--soak", soak, 1, 1800);
        requireWithin("--outage", outage, 1, 1800);
        if (jfr != null) {
            jfr = jfr.toAbsolutePath();
            jfr.toFile().mkdirs();
            if (!isWritableFolder(jfr)) {
                throw new BenchException("--jfr must name a folder that can be written to.");
            }
        }
    }

    private static void requireKnown(String kind, List<String> wanted, Stream<String> choices) {
        List<String> known = choices.toList();
        for (String name : wanted) {
            if (!known.contains(name)) {
                throw new BenchException(
                        "There is no %s %s; choose from %s.".formatted(kind, name, String.join(", ", known)));
            }
        }
    }

    private static boolean isWritableFolder(Path path) {
        return Files.isDirectory(path) && Files.isWritable(path);
    }

    /** For the help text. */
    static final class LoadNames implements Iterable<String> {
        static Stream<String> all() {
            return Neighbour.ALL.stream().map(Neighbour::name);
        }

        @Override
        public Iterator<String> iterator() {
            return all().iterator();
        }
    }

    /** Checked at the start, because the file is written only after minutes of measuring. */
    static final class WritableFile implements ITypeConverter<Path> {
        @Override
        public Path convert(String name) {
            Path file = Path.of(name).toAbsolutePath();
            if (Files.isDirectory(file) || !isWritableFolder(file.resolveSibling("."))) {
                throw new TypeConversionException("must name a file in a folder that exists and can be written to");
            }
            return file;
        }
    }
}
