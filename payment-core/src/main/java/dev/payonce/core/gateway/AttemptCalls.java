package dev.payonce.core.gateway;

import dev.payonce.outbox.CallSchedule;
import dev.payonce.outbox.Lane;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** The calls that one attempt makes to the gateway. They keep to the schedule, and are counted against its row's tokens. */
public final class AttemptCalls {
    private static final ScopedValue<AttemptCalls> CURRENT = ScopedValue.newInstance();

    /** The attempt awaits the turn of these before it commits the mark, or a pause could be answered in between. */
    private static final Set<Operation> MARKED_FIRST = Set.of(Operation.CONFIRM, Operation.CAPTURE, Operation.REFUND);

    private final GatewayHealth health;
    private final CallSchedule schedule;
    private final String party;
    private final boolean bulk;
    private int calls;

    /** @param party whom the calls concern. Failures for different parties are unrelated */
    public AttemptCalls(GatewayHealth health, CallSchedule schedule, String party, boolean bulk) {
        this.health = health;
        this.schedule = schedule;
        this.party = party;
        this.bulk = bulk;
    }

    public boolean run(BooleanSupplier attempt) {
        try {
            return ScopedValue.where(CURRENT, this).call(attempt::getAsBoolean);
        } finally {
            health.addExtraCalls(Math.min(0, calls - Lane.TOKENS_PER_ROW));
        }
    }

    /** Counts a call that is about to be made. One that moves no money waits for its turn here. */
    public static void beforeCall(Operation operation) {
        if (CURRENT.isBound() && ++CURRENT.get().calls > Lane.TOKENS_PER_ROW) {
            CURRENT.get().health.addExtraCalls(1);
        }
        if (!MARKED_FIRST.contains(operation)) {
            awaitTurn(operation);
        }
    }

    /** A call outside any attempt, as in a check for a restore, does not wait. */
    public static void awaitTurn(Operation operation) {
        if (CURRENT.isBound()) {
            CURRENT.get().schedule.awaitTurn(operation.name(), CURRENT.get().bulk);
        }
    }

    static String party() {
        return CURRENT.isBound() ? CURRENT.get().party : "";
    }
}
