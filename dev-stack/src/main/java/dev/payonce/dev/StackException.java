package dev.payonce.dev;

/** A failure whose message is a plain sentence, fit to be shown with no stack trace. */
public final class StackException extends RuntimeException {
    private static final long serialVersionUID = 1;

    StackException(String sentence) {
        super(sentence);
    }

    StackException(String sentence, Throwable cause) {
        super(sentence, cause);
    }

    /** The message without the output that may follow it. */
    String sentence() {
        return String.valueOf(getMessage()).lines().findFirst().orElse("");
    }
}
