package dev.payonce.simulator;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One account's objects, events and idempotency keys. Each change goes to the journal, and so survives a restart. */
final class Ledger {
    private static final long KEY_LIFE_MILLIS = Duration.ofHours(24).toMillis();

    record Stored(long fingerprint, long usedAt, Outcome outcome) {}

    final Table<Intent> intents = new Table<>("pi_", Intent::id);
    final Table<Refund> refunds = new Table<>("re_", Refund::id);
    final Table<PaymentMethod> paymentMethods = new Table<>("pm_", PaymentMethod::id);
    final EventLog events = new EventLog();
    final BlockList blockList = new BlockList();
    final @Nullable String account;

    private final Map<String, List<String>> refundIdsByIntent = new HashMap<>();
    private final Map<String, Stored> keys = new HashMap<>();
    private final Journal journal;
    private long succeeded;

    Ledger(@Nullable String account, Journal journal) {
        this.account = account;
        this.journal = journal;
    }

    void commit(Change change) {
        var made = change.madeIn(account, System.currentTimeMillis());
        journal.append(made);
        apply(made);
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

    void apply(Change change) {
        var key = change.key();
        // A line with no time at all gives its events the time of those before them.
        long at = requireNonNullElse(change.at(), key == null ? 0L : key.usedAt());
        if (change.refund() != null) {
            put(change.refund(), at);
        }
        var intent = change.intent() == null ? null : put(change.intent(), at);
        if (change.paymentMethod() != null) {
            paymentMethods.put(change.paymentMethod());
        }
        if (change.malformed() != null) {
            change.malformed().insert(this, at);
        }
        if (key != null) {
            var outcome = requireNonNullElse(
                    key.answer(), new Outcome(intent, change.refund(), change.paymentMethod(), null));
            keys.put(key.name(), new Stored(key.fingerprint(), key.usedAt(), outcome));
        }
        if (change.forgetKeys() != null) {
            var spared = change.spared();
            keys.entrySet()
                    .removeIf(each -> spared == null
                            || !spared.covers(each.getKey(), each.getValue().usedAt()));
        }
    }

    private void put(Refund refund, long at) {
        var before = refunds.find(refund.id());
        if (before == null) {
            refundIdsByIntent
                    .computeIfAbsent(refund.intent(), _ -> new ArrayList<>(1))
                    .add(refund.id());
        }
        if ("fraudulent".equals(refund.reason())) {
            blockList.add(intents.get("id", refund.intent()));
        }
        refunds.put(refund);
        events.changed(at, before, refund);
    }

    private Intent put(Intent intent, long at) {
        var before = intents.find(intent.id());
        // Each line of the journal brings its own copy of the terms.
        var after = before == null ? intent : intent.sharing(before.terms());
        if (after.received() > 0 && (before == null || before.received() == 0)) {
            succeeded++;
        }
        intents.put(after);
        events.changed(at, before, after);
        return after;
    }
}
