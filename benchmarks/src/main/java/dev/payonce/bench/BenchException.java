package dev.payonce.bench;

/** A failure whose message is a plain sentence. */
final class BenchException extends RuntimeException {
    private static final long serialVersionUID = 1;

    BenchException(String sentence) {
        super(sentence);
    }
}
