package dev.payonce.platform;

import java.util.Objects;
import org.springframework.core.NestedExceptionUtils;

/** Why something failed, fit for a log or an outbox row. */
public final class ErrorText {
    private ErrorText() {}

    /** The root cause on one line, without a statement's text. */
    public static String of(Throwable failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        return Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName())
                .replaceAll("[\\s\\p{Cntrl}]+", " ");
    }
}
