package dev.payonce.chaos;

import dev.payonce.dev.cli.Arguments;
import dev.payonce.dev.process.StackException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The command line of {@code chaos}. */
@Command(name = "./payonce chaos")
final class Options {
    private static final int MAX_PAYMENTS = 200_000;

    @Option(
            names = "--seed",
            paramLabel = "N",
            converter = WholeNumber.class,
            description = "Fixes the faults, but not the scheduling (a random one)")
    long seed = ThreadLocalRandom.current().nextLong(1_000_000);

    @Option(
            names = "--payments",
            paramLabel = "N",
            converter = WholeNumber.class,
            description = "How many payments to make, from 1 to 200,000 (${DEFAULT-VALUE})")
    long payments = 5000;

    static Options parse(List<String> words) {
        Options options = new Options();
        Arguments.parse(options, words);
        if (options.payments < 1 || options.payments > MAX_PAYMENTS) {
            throw new StackException("--payments must be a whole number from 1 to 200,000.");
        }
        return options;
    }

    /** Also takes 20,000 and 20_000. */
    static final class WholeNumber implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            String digits = text.replaceAll("[_,](?=\\d{3})", "");
            if (!digits.matches("-?\\d{1,18}")) {
                throw new TypeConversionException("must be a whole number");
            }
            return Long.valueOf(digits);
        }
    }
}
