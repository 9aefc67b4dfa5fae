package dev.payonce.dev;

import static dev.payonce.dev.cli.Arguments.requireWithin;

import dev.payonce.dev.cli.Arguments;
import dev.payonce.dev.process.StackException;
import dev.payonce.schema.DatabaseUrl;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The command line of {@code dev}. No message quotes a value, which may be a secret. */
@Command(name = "./payonce dev")
final class Options {
    private static final int MAX_PORTS = 20;
    private static final int LAST_PORT = 65_535;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The API's port; only N to N+19 are used (${DEFAULT-VALUE})")
    int port = 8080;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Where the data and the secrets are kept (${DEFAULT-VALUE})")
    Path data = Path.of(".payonce");

    @Option(names = "--api-key", paramLabel = "KEY", description = "The API key (the last one used, or a new one)")
    @Nullable
    String apiKey;

    @Option(names = "--apis", paramLabel = "N", description = "How many APIs to run (${DEFAULT-VALUE})")
    int apis = 1;

    @Option(names = "--relays", paramLabel = "N", description = "How many relays to run (${DEFAULT-VALUE})")
    int relays = 1;

    @Option(names = "--workers", paramLabel = "N", description = "How many workers to run (${DEFAULT-VALUE})")
    int workers = 1;

    @Option(
            names = "--gateway-url",
            paramLabel = "URL",
            converter = HttpUrl.class,
            description = "A gateway to use in place of the simulator")
    @Nullable
    URI gatewayUrl;

    @Option(
            names = "--sqs-url",
            paramLabel = "URL",
            converter = HttpUrl.class,
            description = "An SQS emulator, such as LocalStack, in place of ElasticMQ")
    @Nullable
    URI sqsUrl;

    @Option(
            names = "--database-url",
            paramLabel = "URL",
            converter = PostgresUrl.class,
            description = "An empty database in place of the embedded PostgreSQL")
    @Nullable
    String databaseUrl;

    @Option(names = "--demo", arity = "0", description = "Send a gentle mix of payments, to see the console alive")
    boolean demo;

    static Options parse(List<String> words) {
        Options options = new Options();
        Arguments.parse(options, words);
        options.validate();
        return options;
    }

    /** Two for each API, and one for every other process. */
    int portCount() {
        long embedded = Stream.of(gatewayUrl, sqsUrl, databaseUrl)
                .filter(Objects::isNull)
                .count();
        return 2 * apis + relays + workers + (int) embedded;
    }

    private void validate() {
        requireWithin("--port", port, 1, LAST_PORT - MAX_PORTS + 1);
        requireWithin("--apis", apis, 1, MAX_PORTS);
        requireWithin("--relays", relays, 0, MAX_PORTS);
        requireWithin("--workers", workers, 0, MAX_PORTS);
        if (apiKey != null && !apiKey.matches("[A-Za-z0-9._~+/=-]{1,255}")) {
            throw new StackException("--api-key must be at most 255 letters, digits and characters from ._~+/=-.");
        }
        if (demo && gatewayUrl != null) {
            throw new StackException(
                    "--demo uses the simulator's own test tokens, so it cannot go with --gateway-url.");
        }
        if (portCount() > MAX_PORTS) {
            throw new StackException("That many processes need %d ports and dev uses at most %d, so ask for fewer."
                    .formatted(portCount(), MAX_PORTS));
        }
    }

    static final class HttpUrl implements ITypeConverter<URI> {
        private static final String RULE = "must look like http://127.0.0.1:4566";

        @Override
        public URI convert(String text) {
            try {
                URI url = new URI(text.replaceFirst("/+$", ""));
                if (!text.matches("https?://[^@]+") || url.getHost() == null || url.getPort() > LAST_PORT) {
                    throw new TypeConversionException(RULE);
                }
                return url;
            } catch (URISyntaxException _) {
                throw new TypeConversionException(RULE);
            }
        }
    }

    static final class PostgresUrl implements ITypeConverter<String> {
        @Override
        public String convert(String url) {
            try {
                DatabaseUrl.dataSource(url);
                return url;
            } catch (IllegalArgumentException _) {
                throw new TypeConversionException("must look like postgresql://user:password@host:5432/database");
            }
        }
    }
}
