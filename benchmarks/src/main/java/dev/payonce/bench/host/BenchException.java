package dev.payonce.bench.host;

/** A failure whose message is a plain sentence. */
public final class BenchException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BenchException(String sentence) {
        super(sentence);
    }

    /** For a failure whose cause is in the processes' log. */
    public static BenchException logged(String clause) {
        return new BenchException(clause + "; see " + RunFiles.LOG + ".");
    }
}
