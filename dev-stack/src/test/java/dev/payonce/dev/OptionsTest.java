package dev.payonce.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.dev.process.StackException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
    @Test
    void defaultsToOneOfEachOnPort8080() {
        assertThat(values(Options.parse(List.of())))
                .containsExactly(8080, Path.of(".payonce"), null, 1, 1, 1, null, null, null, false);
    }

    @Test
    void readsEveryOptionInBothSpellings() {
        Options options = parse("--port 9000 --data=here --api-key=a2V5== --apis 2 --relays 3 --workers 0"
                + " --gateway-url http://127.0.0.1:1/ --sqs-url=http://localhost:2"
                + " --database-url postgresql://me:pw@127.0.0.1:3/db");

        assertThat(values(options))
                .containsExactly(
                        9000,
                        Path.of("here"),
                        "a2V5==",
                        2,
                        3,
                        0,
                        URI.create("http://127.0.0.1:1"),
                        URI.create("http://localhost:2"),
                        "postgresql://me:pw@127.0.0.1:3/db",
                        false);
        assertThat(parse("--demo").demo).isTrue();
    }

    @Test
    void anOutsidePartLeavesItsPortToAnotherProcess() {
        assertThat(parse("--workers 14").portCount()).isEqualTo(20);
        assertThat(parse("--workers 15 --sqs-url http://127.0.0.1:1").portCount())
                .isEqualTo(20);
    }

    @ParameterizedTest
    @CsvSource({
        "--prot=secret, no option --prot",
        "secret, has no option",
        "--port, --port needs a value",
        "--data --port 1, --data needs a value",
        "--data --prot, --data needs a value",
        "--sqs-url=, --sqs-url needs a value",
        "@secret, has no option",
        "--port secret, --port must be",
        "--port 65517, --port must be",
        "--port 99999999999, --port must be",
        "--demo=secret, --demo takes no value",
        "--demo --gateway-url http://127.0.0.1:1, cannot go with --gateway-url",
        "--apis 0, --apis must be",
        "--relays -1, --relays must be",
        "--workers 15, need 21 ports",
        "--api-key secret!, --api-key must be",
        "--gateway-url ftp://secret, --gateway-url must",
        "--gateway-url http://me:secret@localhost, --gateway-url must",
        "--sqs-url http://[secret, --sqs-url must",
        "--database-url mysql://me:secret@localhost/db, --database-url must",
    })
    void refusesABadLineInOneSentenceThatQuotesNoValue(String line, String reason) {
        assertThatThrownBy(() -> parse(line))
                .isInstanceOf(StackException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContainingAny("secret", "\n");
    }

    private static List<Object> values(Options o) {
        return Arrays.asList(
                o.port, o.data, o.apiKey, o.apis, o.relays, o.workers, o.gatewayUrl, o.sqsUrl, o.databaseUrl, o.demo);
    }

    private static Options parse(String line) {
        return Options.parse(List.of(line.split(" ")));
    }
}
