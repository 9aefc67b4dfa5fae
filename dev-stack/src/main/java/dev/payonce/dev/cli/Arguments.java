package dev.payonce.dev.cli;

import dev.payonce.dev.process.StackException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Reads a command line with picocli. picocli's own error messages quote the bad value, which may be a password, so
 * each is replaced by a sentence that names only the option.
 */
public final class Arguments {
    private static final int HELP_WIDTH = 110;

    private Arguments() {}

    /**
     * Fills in the annotated fields of {@code options}. A converter refuses a value by throwing a
     * {@link TypeConversionException} with the rule, such as "must be a URL".
     *
     * @throws StackException if the command line is wrong
     */
    public static void parse(Object options, List<String> words) {
        CommandLine command = commandLine(options);
        try {
            for (OptionSpec option :
                    command.parseArgs(words.toArray(String[]::new)).matchedOptions()) {
                if (takesValue(option) && option.originalStringValues().stream().anyMatch(Arguments::isMissing)) {
                    throw new StackException(needsValue(option));
                }
            }
        } catch (ParameterException e) {
            throw new StackException(explain(e, words), e);
        }
    }

    /** Returns whether it did. Asking for help wins over any mistake in the other words. */
    public static boolean printHelpIfAsked(Object options, List<String> words) {
        boolean asked = words.contains("--help") || words.contains("-h");
        if (asked) {
            commandLine(options).usage(System.out);
        }
        return asked;
    }

    /** Call it for every {@code int} option: a value that is no whole number has been read as -1. */
    public static void requireWithin(String option, int value, int min, int max) {
        if (value < min || value > max) {
            throw new StackException("%s must be a whole number from %d to %d.".formatted(option, min, max));
        }
    }

    private static CommandLine commandLine(Object options) {
        CommandLine command = new CommandLine(options)
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setUsageHelpWidth(HELP_WIDTH)
                .registerConverter(int.class, text -> text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : -1);
        command.getCommandSpec().usageMessage().sortOptions(false).abbreviateSynopsis(true);
        return command;
    }

    private static String explain(ParameterException failure, List<String> words) {
        CommandLine command = failure.getCommandLine();
        String seeHelp = "; " + command.getCommandName() + " --help lists the options.";
        if (failure instanceof UnmatchedArgumentException unmatched) {
            String name = unmatched.getUnmatched().getFirst().split("=", 2)[0];
            return (name.startsWith("-") ? "There is no option " + name : "A value has no option") + seeHelp;
        }
        if (failure instanceof MissingParameterException missing
                && missing.getMissing().getFirst() instanceof OptionSpec option) {
            return needsValue(option);
        }
        if (failure.getArgSpec() instanceof OptionSpec option
                && failure.getCause() instanceof TypeConversionException rule) {
            return isMissing(failure.getValue())
                    ? needsValue(option)
                    : option.longestName() + " " + rule.getMessage() + ".";
        }
        return command.getCommandSpec().options().stream()
                .filter(option -> !takesValue(option))
                .map(OptionSpec::longestName)
                .filter(flag -> words.stream().anyMatch(word -> word.startsWith(flag + "=")))
                .map(flag -> flag + " takes no value.")
                .findFirst()
                .orElse("The command line is wrong" + seeHelp);
    }

    private static boolean takesValue(OptionSpec option) {
        return option.arity().max() > 0;
    }

    /** picocli would take a misspelled option for the value of the option before it. */
    private static boolean isMissing(@Nullable String value) {
        return value == null || value.isEmpty() || value.startsWith("--");
    }

    private static String needsValue(OptionSpec option) {
        return option.longestName() + " needs a value.";
    }
}
