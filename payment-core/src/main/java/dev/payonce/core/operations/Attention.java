package dev.payonce.core.operations;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.payonce.outbox.Delay;
import dev.payonce.outbox.Outbox;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The list of problems that need an operator. */
public record Attention(Database database) {
    /** The most items that are listed of each kind. The counts include the rest. */
    private static final int MAX_ITEMS = 50;

    /** An endpoint is listed once this many deliveries in a row have failed. */
    private static final int FAILED_DELIVERIES = 3;

    private static final Map<String, ?> BOUNDS = Map.of("MAX_ITEMS", MAX_ITEMS, "FAILED_DELIVERIES", FAILED_DELIVERIES);
    private static final SqlFile<Row> ITEMS =
            SqlFile.load(Attention.class, "attention.sql", Row.class, Outbox.SQL_CONSTANTS, BOUNDS);

    record Row(Item item, long total, long rank) {}

    /** The most urgent first. */
    public static final List<String> KINDS = List.of("restore", "gateway", "unknown", "failing", "finding", "endpoint");

    /**
     * One problem.
     *
     * @param id of the payment, refund, reconciliation, finding, endpoint or restore. Of the kind {@code gateway}, it is
     *     {@code events}, {@code tag} or a {@link Delay.Cause} in lower case
     * @param finding the kind of finding, if it is one
     * @param resendable whether it is a refund that an operator can send again
     */
    public record Item(
            String kind,
            String id,
            @Nullable String paymentId,
            Instant since,
            @Nullable Integer failures,
            @Nullable Instant nextTryAt,
            String reason,
            @Nullable String finding,
            @Nullable String gatewayReference,
            boolean resendable) {
        @JsonProperty
        public String advice() {
            return AttentionAdvice.on(this);
        }
    }

    /** The oldest of each kind, and how many each kind has. */
    public record Report(List<Item> data, Map<String, Long> counts) {
        public List<Item> of(String kind) {
            return data.stream().filter(item -> item.kind().equals(kind)).toList();
        }

        public long total() {
            return counts.values().stream().mapToLong(Long::longValue).sum();
        }
    }

    public Report report() {
        List<Row> rows = database.statement(ITEMS.call()::fetch);
        Map<String, Long> counts = new LinkedHashMap<>();
        KINDS.forEach(kind -> counts.put(kind, 0L));
        rows.forEach(row -> counts.put(row.item().kind(), row.total()));
        return new Report(
                rows.stream()
                        .map(Row::item)
                        .sorted(Comparator.comparingInt(item -> KINDS.indexOf(item.kind())))
                        .toList(),
                counts);
    }
}
