package dev.payonce.outbox.service;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Stops a starting service with a sentence that names the fix, in place of a stack trace. */
public final class CannotStart extends RuntimeException {
    public CannotStart(String message) {
        super(message);
    }

    /** What a variable names cannot be reached. */
    public static CannotStart unusable(String thing, String variable, Throwable cause) {
        return new CannotStart("Cannot use the " + thing + " in " + variable + ". " + Reason.of(cause));
    }

    static final class Analyzer extends AbstractFailureAnalyzer<CannotStart> {
        @Override
        protected FailureAnalysis analyze(Throwable failure, CannotStart cause) {
            return new FailureAnalysis(cause.getMessage(), null, cause);
        }
    }
}
