package dev.payonce.simulator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An account's events in order of time. They follow from the changes, so the journal need not store them. */
final class EventLog {
    private final List<Event> events = new ArrayList<>();

    void changed(long at, @Nullable Intent before, Intent after) {
        if (before == null) {
            var created = Intent.create(after.terms(), after.paymentMethod());
            // Unless the create also confirmed, the event can share the ledger's copy of the intent.
            add(at, Event.Type.INTENT_CREATED, created.equals(after) ? after : created);
        }
        if (before == null || before.status() != after.status() || before.decline() != after.decline()) {
            var type = switch (after.status()) {
                case SUCCEEDED -> Event.Type.INTENT_SUCCEEDED;
                case CANCELED -> Event.Type.INTENT_CANCELED;
                case REQUIRES_CAPTURE -> Event.Type.INTENT_AUTHORIZED;
                case REQUIRES_ACTION -> Event.Type.INTENT_REQUIRES_ACTION;
                case PROCESSING -> Event.Type.INTENT_PROCESSING;
                case REQUIRES_PAYMENT_METHOD -> after.decline() == null ? null : Event.Type.INTENT_FAILED;
                case REQUIRES_CONFIRMATION -> null;
            };
            if (type != null) {
                add(at, type, after);
            }
        } else if (after.refunded() > before.refunded()) {
            add(at, Event.Type.CHARGE_REFUNDED, after);
        }
        if (before != null && after.disputed() && !before.disputed()) {
            add(at, Event.Type.DISPUTE_CREATED, after);
        }
    }

    void changed(long at, @Nullable Refund before, Refund after) {
        add(at, before == null ? Event.Type.REFUND_CREATED : Event.Type.REFUND_UPDATED, after);
        if (after.status() == Refund.Status.FAILED) {
            add(at, Event.Type.REFUND_FAILED, after);
        }
    }

    /** The log is searched by time, so no event gets an earlier time than the one before it. */
    void add(long at, Event.Type type, Resource object) {
        long time = events.isEmpty() ? at : Math.max(at, events.getLast().at());
        events.add(new Event(events.size(), time, type, object));
    }

    boolean contains(String id) {
        int position = Table.position(id);
        return position >= 0
                && position < events.size()
                && events.get(position).id().equals(id);
    }

    List<Event> all() {
        return Collections.unmodifiableList(events);
    }
}
