package dev.payonce.core.payments.store;

import dev.payonce.core.JsonColumns;
import dev.payonce.core.charges.ChargeStore;
import dev.payonce.core.charges.ChargeUpdate;
import dev.payonce.core.charges.Claim;
import dev.payonce.core.charges.SendPermission;
import dev.payonce.outbox.FencedWrites;
import dev.payonce.outbox.Outbox;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Claims the rows of one poll of SQS in one statement, and lets concurrent marks and outcomes share another. */
public final class GroupedChargeStore implements ChargeStore, AutoCloseable {
    /** A claim reads gateway options of up to this size. Every slot can afford that much. */
    private static final int SMALL_BYTES = 2048;

    private static final SqlFile<Claim> CLAIM = SqlFile.load(
            GroupedChargeStore.class,
            "claim.sql",
            Claim.class,
            Outbox.SQL_CONSTANTS,
            Map.of("SMALL_BYTES", SMALL_BYTES));

    private static final FencedWrites.Statement WRITE =
            FencedWrites.Statement.load(GroupedChargeStore.class, "write-charges.sql", Map.of());

    private static final ArrayColumns<ChargeUpdate> UPDATES = FencedWrites.<ChargeUpdate>columns()
            .and("was_status", each -> each.before().status())
            .and("was_marked", each -> each.before().confirmMayHaveBeenSent())
            .and("was_requested", each -> each.before().requested())
            .and("was_failing", each -> each.before().failure() != null)
            .and("status", each -> each.after().status())
            .and("create_round", each -> each.after().createRound())
            .and("intent", each -> each.after().intent())
            .and("marked", each -> each.after().confirmMayHaveBeenSent())
            .and("requested", each -> each.after().requested())
            .and("failure", each -> JsonColumns.json(each.after().failure()))
            .and("captured", each -> each.after().captured())
            .and("moves_money", ChargeUpdate::movesMoney)
            .and("denies_charge", ChargeUpdate::deniesCharge)
            .and("alters", ChargeUpdate::altersPayment)
            .and("has_event", ChargeUpdate::hasEvent);

    private final Database database;
    private final FencedWrites<ChargeUpdate> writes;

    public GroupedChargeStore(Database database, int slots, MeterRegistry meters) {
        this.database = database;
        this.writes = new FencedWrites<>("charge", WRITE, UPDATES, database, slots, meters);
    }

    @Override
    public List<Claim> claim(List<Long> outboxIds) {
        return claim(database, outboxIds);
    }

    public static List<Claim> claim(Database database, List<Long> outboxIds) {
        return database.statement(CLAIM.with("ids", outboxIds)::fetch);
    }

    @Override
    public Optional<SendPermission> writeIfLeased(ChargeUpdate update) {
        return writes.submit(update).map(SendPermission::of);
    }

    @Override
    public void close() {
        writes.close();
    }
}
