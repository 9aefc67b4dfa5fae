package dev.payonce.simulator;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Everything that outlives the process: intents, refunds and idempotency keys. */
final class Ledger {
    private static final long KEY_LIFE_MILLIS = Duration.ofHours(24).toMillis();

    record Stored(long fingerprint, long usedAt, Outcome outcome) {}

    final Table<Intent> intents = new Table<>("pi_", Intent::id);
    final Table<Refund> refunds = new Table<>("re_", Refund::id);

    private final Map<String, List<String>> refundIdsByIntent = new HashMap<>();
    private final Map<String, Stored> keys = new HashMap<>();
    private final Journal journal;
    private long succeeded;

    Ledger(Journal journal) throws IOException {
        this.journal = journal;
        journal.replay(this::apply);
    }

    void commit(Change change) {
        journal.append(change);
        apply(change);
    }

    @Nullable
    Stored stored(@Nullable String key) {
        var stored = keys.get(key);
        return stored != null && System.currentTimeMillis() - stored.usedAt() < KEY_LIFE_MILLIS ? stored : null;
    }

    /** Oldest first. */
    List<Refund> refundsOf(Intent intent) {
        var ids = refundIdsByIntent.get(intent.id());
        return ids == null
                ? List.of()
                : ids.stream().map(id -> refunds.get("id", id)).toList();
    }

    long succeeded() {
        return succeeded;
    }

    private void apply(Change change) {
        var intent = change.intent() == null ? null : put(change.intent());
        var refund = change.refund();
        if (refund != null) {
            if (refunds.find(refund.id()) == null) {
                refundIdsByIntent
                        .computeIfAbsent(refund.intent(), _ -> new ArrayList<>(1))
                        .add(refund.id());
            }
            refunds.put(refund);
        }
        var key = change.key();
        if (key != null) {
            var outcome = requireNonNullElse(key.answer(), new Outcome(intent, refund, null));
            keys.put(key.name(), new Stored(key.fingerprint(), key.usedAt(), outcome));
        }
        if (change.forgetKeys() != null) {
            var spared = change.spared();
            keys.entrySet()
                    .removeIf(each -> spared == null
                            || !spared.covers(each.getKey(), each.getValue().usedAt()));
        }
    }

    private Intent put(Intent intent) {
        var before = intents.find(intent.id());
        // Each line of the journal brings its own copy of the terms.
        var after = before == null ? intent : intent.sharing(before.terms());
        if (after.received() > 0 && (before == null || before.received() == 0)) {
            succeeded++;
        }
        intents.put(after);
        return after;
    }
}
