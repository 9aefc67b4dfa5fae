package dev.payonce.worker.restores;

import dev.payonce.core.charges.StatusChecks;
import dev.payonce.core.gateway.Answer;
import dev.payonce.core.gateway.Gateway;
import dev.payonce.core.gateway.GatewayIntent;
import dev.payonce.core.gateway.GatewayLists;
import dev.payonce.core.gateway.GatewayLists.IntentEvent;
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
import dev.payonce.outbox.LaneSwitches;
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
public final class RestoreCheck {
    private static final Logger log = LoggerFactory.getLogger(RestoreCheck.class);

    /** Allows for an intent that was created before its mark, and for the gateway's clock. */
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
    private final Set<IntentEvent> olderIntents = ConcurrentHashMap.newKeySet();
    private volatile boolean eventsReadable = true;
    private volatile boolean lossRecorded;

    RestoreCheck(Database database, Gateway gateway, IncarnationCheck check) {
        this.database = database;
        this.gateway = gateway;
        this.check = check;
        this.start = check.start();
        this.from = start.checkedThrough().minus(MARGIN);
        this.lister = new ParallelLister(check, new LaneSwitches(database).rate());
        this.lostIntents = new LostIntents(database);
    }

    /** The intent as one that a payment could adopt. Empty if it names no payment, or was discarded. */
    public static Optional<Lost> asLost(GatewayIntent intent) {
        IntentStage stage = intent.state().takesMoney()
                ? IntentStage.takes_money
                : intent.state() instanceof Answer.Unconfirmed ? IntentStage.unconfirmed : IntentStage.ended;
        return PaymentId.parse(intent.ourId())
                .filter(_ -> !intent.discarded())
                .map(payment -> new Lost(payment, intent.id(), intent.amount(), intent.currency(), stage));
    }

    /** Looks for a loss, and remembers the intents that the database lacks. Returns whether the key may read events. */
    boolean compare(Optional<Instant> taggedHeartbeat) {
        GatewayLists lists = gateway.lists();
        Instant now = database.now();
        lister.add(lists::intents, from, now, true, this::compareIntents);
        lister.add(lists::refunds, from, now, true, this::compareRefunds);
        lister.add(this::changes, from, now, true, this::compareEvents);
        taggedHeartbeat
                .filter(start.checkedThrough()::isBefore)
                .ifPresent(_ -> recordLoss("The payments queue holds a later heartbeat than the database does."));
        if (start.moved()) {
            recordLoss("The data has moved, and is minutes old.");
        }
        lister.readAll();
        for (IntentEvent event : olderIntents) {
            lister.request(() -> lists.intent(event.intent())).ifPresent(this::compareIntent);
        }
        // An event can lag, and a confirm can still be on its way.
        if (check.hasLoss()) {
            check.oldestUnfinished().filter(from::isAfter).ifPresent(oldest -> {
                Instant earliest = Collections.max(List.of(oldest.minus(MARGIN), from.minus(KEY_LIFE)));
                lister.add(lists::intents, earliest, from, false, this::compareIntents);
                lister.readAll();
            });
        }
        lostIntents.surplus(List.copyOf(unconfirmed)).forEach(this::discard);
        return eventsReadable;
    }

    /** Adopts intents, holds older payments and lets money move. Returns the new heartbeat, unless another worker came first. */
    Optional<Instant> repair() {
        check.beginRepair();
        lostIntents.awaitAccepts();
        while (lostIntents.adoptSome() || lostIntents.markSomeWithIntent()) {
            lister.renewTurn();
        }
        return check.finish(check.hasLoss() ? hold() : 0);
    }

    private long hold() {
        RestoreHolds holds = new RestoreHolds(database);
        long held = 0;
        for (RestoreHolds.Chunk chunk = holds.holdSome(0); chunk.last() != null; chunk = holds.holdSome(chunk.last())) {
            held += chunk.held();
            lister.renewTurn();
        }
        return held;
    }

    private Page<IntentEvent> changes(Instant since, @Nullable Instant until, @Nullable String after) {
        return gateway.lists().changes(since, until, after).orElseGet(() -> {
            eventsReadable = false;
            return new Page<>(List.of(), null);
        });
    }

    /** Notes the intents that were created before the range and changed in it. The list of intents shows the others. */
    private void compareEvents(Page<IntentEvent> page) {
        List<IntentEvent> older = page.items().stream()
                .filter(each -> each.intentCreatedAt().isBefore(from))
                .toList();
        var owners = lostIntents.owners(older.stream().map(IntentEvent::payment).toList());
        older.stream()
                .filter(each -> owners.apply(each.payment()) != Owner.SETTLED)
                .forEach(olderIntents::add);
    }

    private void compareIntent(GatewayIntent intent) {
        compareIntents(new Page<>(List.of(intent), null));
    }

    private void compareIntents(Page<GatewayIntent> page) {
        var owners = lostIntents.owners(page.collect(intent -> PaymentId.parse(intent.ourId())));
        List<Lost> lacking = new ArrayList<>();
        for (GatewayIntent intent : page.items()) {
            Lost lost = asLost(intent).orElse(null);
            if (lost == null || owners.apply(lost.id()) == Owner.SETTLED) {
                continue;
            }
            lacking.add(lost);
            boolean confirmed = lost.stage() != IntentStage.unconfirmed;
            if (!confirmed) {
                unconfirmed.add(lost);
            }
            // A missing payment may belong to an earlier loss. An unconfirmed intent of a known payment proves nothing,
            // since an ordinary restart can come between a create and its mark.
            if (owners.apply(lost.id()) == Owner.MISSING ? isAfterLastLoss(intent.createdAt()) : confirmed) {
                recordLoss("The gateway has the intent %s of %s, and the database does not."
                        .formatted(intent.id(), lost.id()));
            }
        }
        lostIntents.remember(lacking);
    }

    /** Makes a status check due for each payment with a refund that the database lacks, which then records the refund. */
    private void compareRefunds(Page<GatewayRefund> page) {
        Refunds refunds = new Refunds(database);
        Map<String, Refund> recorded = refunds.byReference(page.collect(listed -> Optional.of(listed.id())));
        Map<RefundId, Refund> named = refunds.byId(page.collect(listed -> RefundId.parse(listed.ourId())));
        List<String> intents = new ArrayList<>();
        for (GatewayRefund listed : page.items()) {
            Optional<RefundId> id = RefundId.parse(listed.ourId());
            Status stored = id.map(named::get).map(Refund::status).orElse(Status.PENDING);
            if (!recorded.containsKey(listed.id()) && stored == Status.PENDING) {
                Optional.ofNullable(listed.intent()).ifPresent(intents::add);
                if (id.isPresent() && isAfterLastLoss(listed.createdAt())) {
                    recordLoss(
                            "The gateway has made the refund %s, and the database never sent it.".formatted(id.get()));
                }
            }
        }
        var refunded = new Payments(database).byIntent(intents).values();
        new StatusChecks(database).request(refunded.stream().map(Payment::seq).toList());
    }

    /**
     * Of two unconfirmed intents, either may have a confirm on its way, and the payment adopts only one. If the other
     * turns out to have been confirmed, it is the payment's own.
     */
    private void discard(Lost surplus) {
        Optional<GatewayIntent> confirmed = lister.request(() -> {
            if (gateway.discard(surplus.intent()) instanceof Answer.Canceled) {
                return Optional.<GatewayIntent>empty();
            }
            Optional<GatewayIntent> intent = gateway.lists().intent(surplus.intent());
            if (intent.isPresent() && intent.get().state() instanceof Answer.Unconfirmed) {
                throw new GatewayLists.Unreadable("a surplus intent could not be canceled");
            }
            return intent;
        });
        confirmed.ifPresent(this::compareIntent);
    }

    private boolean isAfterLastLoss(Instant createdAt) {
        return start.lastLoss() == null || createdAt.isAfter(start.lastLoss());
    }

    private void recordLoss(String reason) {
        if (!lossRecorded && check.recordLoss(reason)) {
            log.error("The database has lost commits since {}. {}", start.checkedThrough(), reason);
        }
        lossRecorded = true;
    }
}
