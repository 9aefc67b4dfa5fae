package dev.payonce.core.operations;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.payonce.core.refunds.RefundResends;
import dev.payonce.outbox.GatewayProblems;
import dev.payonce.outbox.Lease;
import dev.payonce.platform.db.Database;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What needs a person. */
public final class Attention {
    /** Of each kind. The counts are whole. */
    private static final int MAX_ITEMS = 50;

    private static final int FAILED_DELIVERIES = 3;

    // An unknown outcome is always the result of a failed try, so the outbox knows them all.
    private static final String WORK = """
            select case when old_unknown then 'unknown' else 'failing' end as kind, id, payment_id, since,
                failures, due_at as next_try_at, last_error as reason, null as finding, null as gateway_reference,
                resendable
            from (select id as seq, failures, due_at, last_error from outbox
                  where lane = 'payments' and failures > 0 offset 0) work,
                lateral (
                    select 'pay_' || replace(id::text, '-', '') as id, 'pay_' || replace(id::text, '-', '') as payment_id,
                        updated_at as since, status::text, false as resendable
                    from payment where seq = work.seq
                    union all
                    select 're_' || replace(id::text, '-', ''), 'pay_' || replace(payment_id::text, '-', ''),
                        updated_at, status::text, %s
                    from refund where seq = work.seq
                    union all
                    select id, null, created_at, status::text, false from reconciliation where seq = work.seq
                    limit 1) subject,
                lateral (select resendable or (status = 'unknown' and since < now() - interval '5 minutes') as old_unknown) judged
            where old_unknown or failures >= %d
            """.formatted(RefundResends.POSSIBLE, Lease.KEEPS_FAILING_FROM);

    // Reconciliations that overlap find the same thing, which is shown once.
    private static final String FINDINGS = """
            select distinct on (kind, gateway_reference)
                'finding', 'fnd_' || seq, payment_id, found_at,
                null::int, null::timestamptz, detail, kind::text, gateway_reference, false
            from (select * from finding where resolved_at is null order by seq offset 0) open
            order by kind, gateway_reference, seq
            """;

    private static final String ENDPOINTS = """
            select 'endpoint', id, null, coalesce(disabled_at, since), failures::int,
                case when disabled_at is null then next_try_at end,
                concat(url, ' of ', (select name from account where seq = account_seq), ': ',
                    case when disabled_at is null then error else 'disabled, because it answered 410' end),
                null, null, false
            from endpoint, lateral (
                select count(error) as failures, min(tried_at) as since, min(next_try_at) as next_try_at,
                    (array_agg(error order by seq desc))[1] as error
                from (select * from delivery where endpoint_seq = endpoint.seq order by seq desc limit %d) latest) tries
            where secret is not null and (disabled_at is not null or failures = %1$d)
            """.formatted(FAILED_DELIVERIES);

    private static final String RESTORES = """
            select 'restore', id, null, detected_at, null, null,
                format('%s Commits since %s UTC are lost. %s', reason,
                       to_char(timezone('UTC', lost_from), 'YYYY-MM-DD HH24:MI:SS'),
                       case when status = 'repairing' then 'It is being repaired.'
                            else format('Intents adopted: %s. Payments held: %s.', adopted, held) end),
                null, null, false
            from restore where status <> 'released'
            """;

    private static final String GATEWAY = """
            select 'gateway', id, null, since, null, null, reason, null, null, false from (
                select kind::text, since, reason from %s problem
                union all
                select 'down', coalesce(down_since, now()), coalesce(last_error, 'The gateway does not answer properly.')
                from lane where name = 'payments' and down
                union all
                select 'check', checked_through, 'Money is held until a worker has checked that the database has lost nothing.'
                from heartbeat where checked_through < now() - interval '1 minute' and not is_checked()
                union all
                select 'stall', min(due_at), 'No worker takes what is in the payments queue.'
                from outbox where lane = 'payments' and state = 'queued' and due_at < now() - interval '1 minute'
                having count(*) > 0) problems(id, since, reason)
            """.formatted(GatewayProblems.CURRENT);

    private static final String ALL =
            """
            select * from (
                select *, count(*) over (partition by kind) as total,
                    row_number() over (partition by kind order by since, id) as place
                from ((%s)) items) numbered
            where place <= %d order by place
            """.formatted(String.join(") union all (", WORK, FINDINGS, ENDPOINTS, RESTORES, GATEWAY), MAX_ITEMS);

    private static final String[] ITEM_COLUMNS = {
        "kind",
        "id",
        "payment_id",
        "since",
        "failures",
        "next_try_at",
        "reason",
        "finding",
        "gateway_reference",
        "resendable"
    };

    /** The most urgent first. */
    public static final List<String> KINDS = List.of("restore", "gateway", "unknown", "failing", "finding", "endpoint");

    /**
     * One thing to look at.
     *
     * @param id of the payment, refund, reconciliation, finding, endpoint or restore. Of the kind {@code gateway}, it is
     *     {@code key}, {@code queue}, {@code events}, {@code tag}, {@code down}, {@code check} or {@code stall}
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

    private final Database database;

    public Attention(Database database) {
        this.database = database;
    }

    public Report report() {
        var rows = database.statement(sql -> sql.fetch(ALL));
        Map<String, Long> counts = new LinkedHashMap<>();
        KINDS.forEach(kind -> counts.put(kind, 0L));
        rows.forEach(row -> counts.put(row.get("kind", String.class), row.get("total", long.class)));
        return new Report(
                rows.into(rows.fields(ITEM_COLUMNS)).into(Item.class).stream()
                        .sorted(Comparator.comparingInt(item -> KINDS.indexOf(item.kind())))
                        .toList(),
                counts);
    }
}
