package dev.payonce.platform;

import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalysisReporter;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.core.NestedExceptionUtils;

/** Stops a starting service with a sentence that names the fix, in place of a stack trace. */
public final class StartupException extends RuntimeException {
    public StartupException(String message) {
        super(message);
    }

    /** The server that an environment variable names cannot be reached. */
    public static StartupException unusable(String thing, String variable, Throwable cause) {
        return new StartupException("Cannot use the " + thing + " in " + variable + ". " + ErrorText.of(cause));
    }

    /** The AWS SDK's errors, such as for a missing region, name their fix too. Anything else keeps its stack trace. */
    static final class Analyzer implements FailureAnalyzer {
        @Override
        public @Nullable FailureAnalysis analyze(Throwable failure) {
            Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
            return cause instanceof StartupException
                            || cause.getClass().getName().startsWith("software.amazon.")
                    ? new FailureAnalysis(ErrorText.of(failure), null, failure)
                    : null;
        }
    }

    /** One line, where Spring's own reporter prints a banner. */
    static final class Reporter implements FailureAnalysisReporter {
        @Override
        public void report(FailureAnalysis analysis) {
            LoggerFactory.getLogger(StartupException.class).error("{}", analysis.getDescription());
        }
    }
}
