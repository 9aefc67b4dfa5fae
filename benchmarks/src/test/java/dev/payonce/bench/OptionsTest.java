package dev.payonce.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.bench.neighbours.Neighbour;
import dev.payonce.bench.rounds.Benchmark;
import dev.payonce.bench.systems.Design;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
    @Test
    void noNameMeansEveryBenchmarkOnEverySystem() {
        Options options = Options.parse(List.of());

        assertThat(options.benchmarks())
                .extracting(Benchmark::name)
                .containsExactly(
                        "rivals",
                        "accept",
                        "drain",
                        "latency",
                        "slow-gateway",
                        "overload",
                        "refunds",
                        "events",
                        "reconcile",
                        "billing",
                        "pacing");
        assertThat(options.designs())
                .extracting(Design::name)
                .containsExactly("payonce", "textbook", "namastack", "modulith", "db-scheduler");
    }

    @Test
    void namesAndOptionsMix() {
        Options options = Options.parse(List.of("drain", "--rounds", "5", "accept", "--system", "modulith,textbook"));

        assertThat(options.benchmarks()).extracting(Benchmark::name).containsExactly("accept", "drain");
        assertThat(options.designs()).extracting(Design::name).containsExactly("textbook", "modulith");
        assertThat(options.sizes().rounds()).isEqualTo(5);
    }

    @Test
    void longOnesRunOnlyIfNamedAndOnlyOnPayonce() {
        Options options = Options.parse(List.of("stored"));

        assertThat(Options.parse(List.of()).trials()).isEmpty();
        assertThat(options.benchmarks()).isEmpty();
        assertThat(options.designs())
                .filteredOn(options::measures)
                .extracting(Design::name)
                .containsExactly("payonce");
    }

    @Test
    void outagesRunOnlyIfNamed() {
        assertThat(Options.parse(List.of()).neighbours()).isEmpty();
        assertThat(Options.parse(List.of("neighbours")).neighbours())
                .isNotEmpty()
                .noneMatch(Neighbour::isOutage);
        assertThat(Options.parse(List.of("neighbours", "--load", "full-disk", "--load", "waiters"))
                        .neighbours())
                .extracting(Neighbour::name)
                .containsExactly("waiters", "full-disk");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            speed             | There is no benchmark speed; choose from rivals, accept, drain, latency, slow-gateway, overload, refunds, events, reconcile, billing, pacing, idle, snapshot, soak, interfaces, stored, neighbours.
            neighbours accept | neighbours has a stack of its own, so name it alone.
            --load waiters    | --load needs the benchmark neighbours.
            --fast            | There is no option --fast; ./payonce bench --help lists the options.
            --json --rounds 2 | --json needs a value.
            --json .          | --json must name a file in a folder that exists and can be written to.
            --rounds 0        | --rounds must be a whole number from 1 to 100.
            --seconds ten     | --seconds must be a whole number from 1 to 120.
            """)
    void badOptionGetsOneSentence(String arguments, String sentence) {
        assertThatThrownBy(() -> Options.parse(List.of(arguments.split(" ", -1))))
                .hasMessage(sentence);
    }
}
