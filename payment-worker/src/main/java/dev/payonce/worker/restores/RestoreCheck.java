package dev.payonce.worker.restores;

import dev.payonce.core.charges.StatusChecks;
import dev.payonce.core.gateway.Answer;
import dev.payonce.core.gateway.Gateway;
import dev.payonce.core.gateway.GatewayLists;
import dev.payonce.core.gateway.GatewayLists.Changed;
import dev.payonce.core.gateway.GatewayLists.Entry;
import dev.payonce.core.gateway.GatewayLists.Page;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.payments.Status;
import dev.payonce.core.refunds.GatewayRefund;
import dev.payonce.core.refunds.Refund;
import dev.payonce.core.refunds.RefundId;
import dev.payonce.core.refunds.Refunds;
import dev.payonce.core.restores.IncarnationCheck;
import dev.payonce.core.restores.LostIntents;
import dev.payonce.core.restores.LostIntents.Lost;
import dev.payonce.core.restores.LostIntents.Owner;
import dev.payonce.core.restores.RestoreHolds;
import dev.payonce.outbox.Pace;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.IntentStage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One check of a new incarnation: asks the gateway what has happened since the last heartbeat, and gives each payment
 * the intent that it lacks. If that proves a loss, it also holds the older payments. Every step may be repeated.
 */
final class RestoreCheck {
    private static final Logger log = LoggerFactory.getLogger(RestoreCheck.class);

    /** For an intent that was created before its mark, and for the gateway's clock. */
    private static final Duration MARGIN = Duration.ofMinutes(1);

    /** For this long a create's key leads to the same intent, however late it is then confirmed. */
    private static final Duration KEY_LIFE = Duration.ofHours(24);

    private final Database database;
    private final Gateway gateway;
    private final IncarnationCheck check;
    private final IncarnationCheck.Start start;
    private final Instant from;
    private final ParallelLister lister;
    private final LostIntents lostIntents;
    private final Queue<Lost> unconfirmed = new ConcurrentLinkedQueue<>();
    private final Set<Changed> olderIntents = ConcurrentHashMap.newKeySet();
    private volatile boolean eventsReadable = true;
    private volatile boolean lossNoted;

    RestoreCheck(Database database, Gateway gateway, IncarnationCheck check) {
        this.database = database;
        this.gateway = gateway;
        this.check = check;
        this.start = check.start();
        this.from = start.checkedThrough().minus(MARGIN);
        this.lister = new ParallelLister(check, new Pace(database).rate());
        this.lostIntents = new LostIntents(database);
    }

    /** Looks for a loss, and remembers the intents that the database lacks. Returns whether the key may read events. */
    boolean compare(Optional<Instant> copyOfHeartbeat) {
        GatewayLists books = gateway.books();
        Instant now = database.now();
        lister.add(books::intents, from, now, true, this::compareIntents);
        lister.add(books::refunds, from, now, true, this::compareRefunds);
        lister.add(this::changes, from, now, true, this::compareChanges);
        copyOfHeartbeat
                .filter(start.checkedThrough()::isBefore)
                .ifPresent(_ -> noteLoss("The payments queue holds a later heartbeat than the database does."));
        if (start.moved()) {
            noteLoss("The data has moved, and is minutes old.");
        }
        lister.readAll();
        olderIntents.forEach(changed -> read(changed.intent()).ifPresent(entry -> compareIntents(List.of(entry))));
        // An event can lag, and a confirm can still be on its way.
        if (check.hasLoss()) {
            check.oldestUnfinished().filter(from::isAfter).ifPresent(oldest -> {
                Instant earliest = Collections.max(List.of(oldest.minus(MARGIN), from.minus(KEY_LIFE)));
                lister.add(books::intents, earliest, from, false, this::compareIntents);
                lister.readAll();
            });
        }
        lostIntents.surplus(List.copyOf(unconfirmed)).forEach(this::discard);
        return eventsReadable;
    }

    /** Adopts and holds, and then lets money move. Returns the new heartbeat, unless another worker came first. */
    Optional<Instant> repair() {
        check.beginRepair();
        lostIntents.awaitAccepts();
        while (lostIntents.adoptSome() || lostIntents.markSomeWithIntent()) {
            lister.keepTurn();
        }
        return check.finish(check.hasLoss() ? hold() : 0);
    }

    private long hold() {
        RestoreHolds holds = new RestoreHolds(database);
        long held = 0;
        for (RestoreHolds.Chunk chunk = holds.holdSome(0); chunk.last() != null; chunk = holds.holdSome(chunk.last())) {
            held += chunk.held();
            lister.keepTurn();
        }
        return held;
    }

    private Page<Changed> changes(Instant since, @Nullable Instant until, @Nullable String after) {
        return gateway.books().changes(since, until, after).orElseGet(() -> {
            eventsReadable = false;
            return new Page<>(List.of(), null);
        });
    }

    /** The list of intents shows those that are not older. */
    private void compareChanges(List<Changed> page) {
        List<Changed> older = page.stream()
                .filter(each -> each.intentCreatedAt().isBefore(from))
                .toList();
        var owners = lostIntents.owners(older.stream().map(Changed::payment).toList());
        older.stream()
                .filter(each -> owners.apply(each.payment()) != Owner.SETTLED)
                .forEach(olderIntents::add);
    }

    private void compareIntents(List<Entry> page) {
        var owners = lostIntents.owners(page.stream()
                .flatMap(entry -> PaymentId.parse(entry.ourId()).stream())
                .toList());
        List<Lost> lacking = new ArrayList<>();
        for (Entry entry : page) {
            entry.asLost()
                    .filter(lost -> owners.apply(lost.id()) != Owner.SETTLED)
                    .ifPresent(lost -> {
                        lacking.add(lost);
                        if (lost.stage() == IntentStage.unconfirmed) {
                            unconfirmed.add(lost);
                        }
                        // An ordinary restart can come between a create and its mark, and a missing payment can be an
                        // earlier loss's.
                        if (owners.apply(lost.id()) == Owner.MISSING
                                ? isNew(entry.createdAt())
                                : lost.stage() != IntentStage.unconfirmed) {
                            noteLoss("The gateway has the intent %s of %s, and the database does not."
                                    .formatted(entry.id(), lost.id()));
                        }
                    });
        }
        lostIntents.remember(lacking);
    }

    /** A worker books the refunds that the database lacks when it reads their payments. */
    private void compareRefunds(List<GatewayRefund> page) {
        Refunds refunds = new Refunds(database);
        Set<String> booked = refunds.byReference(
                        page.stream().map(GatewayRefund::id).toList())
                .keySet();
        Map<RefundId, Refund> named = refunds.byId(page.stream()
                .flatMap(seen -> RefundId.parse(seen.ourId()).stream())
                .toList());
        List<String> intents = new ArrayList<>();
        for (GatewayRefund seen : page) {
            Optional<RefundId> id = RefundId.parse(seen.ourId());
            if (!booked.contains(seen.id())
                    && id.map(named::get)
                            .filter(refund -> refund.status() != Status.PENDING)
                            .isEmpty()) {
                Optional.ofNullable(seen.intent()).ifPresent(intents::add);
                if (id.isPresent() && isNew(seen.createdAt())) {
                    noteLoss("The gateway has made the refund %s, and the database never sent it.".formatted(id.get()));
                }
            }
        }
        new StatusChecks(database)
                .payments(new Payments(database)
                        .byIntent(intents).values().stream().map(Payment::seq).toList());
    }

    /**
     * Of two unconfirmed intents, either may have a confirm on its way, and the payment adopts only one. If the other
     * turns out to have been confirmed, it is the payment's own.
     */
    private void discard(Lost surplus) {
        Optional<Entry> confirmed = lister.request(() -> {
            if (gateway.discard(surplus.intent()) instanceof Answer.Canceled) {
                return Optional.<Entry>empty();
            }
            Optional<Entry> entry = gateway.books().intent(surplus.intent());
            if (entry.filter(found -> found.state() instanceof Answer.Unconfirmed)
                    .isPresent()) {
                throw new GatewayLists.Unreadable("a surplus intent could not be canceled");
            }
            return entry;
        });
        confirmed.ifPresent(entry -> compareIntents(List.of(entry)));
    }

    private Optional<Entry> read(String intent) {
        return lister.request(() -> gateway.books().intent(intent));
    }

    private boolean isNew(Instant createdAt) {
        return start.lastLoss() == null || createdAt.isAfter(start.lastLoss());
    }

    private void noteLoss(String reason) {
        if (!lossNoted && check.recordLoss(reason)) {
            log.error("The database has lost commits since {}. {}", start.checkedThrough(), reason);
        }
        lossNoted = true;
    }
}
