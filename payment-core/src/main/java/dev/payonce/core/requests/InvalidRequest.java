package dev.payonce.core.requests;

import java.util.List;

/** A request that breaks a rule of its format. Nothing has been written. */
public final class InvalidRequest extends RuntimeException {
    public enum Kind {
        BAD_FIELDS,
        KEY_MISSING,
        KEY_INVALID,
        TOO_LARGE
    }

    /** The rule that the value at a JSON pointer breaks, such as "must be text". */
    public record Fault(String pointer, String rule) {}

    private final Kind kind;
    private final transient List<Fault> faults;

    public InvalidRequest(Kind kind, List<Fault> faults) {
        super(kind.name(), null, false, false);
        this.kind = kind;
        this.faults = faults;
    }

    public InvalidRequest(Kind kind, String pointer, String rule) {
        this(kind, List.of(new Fault(pointer, rule)));
    }

    public Kind kind() {
        return kind;
    }

    public List<Fault> faults() {
        return faults;
    }
}
