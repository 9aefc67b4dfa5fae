package dev.payonce.core.search;

import dev.payonce.schema.generated.enums.PaymentStatus;
import java.time.Instant;
import java.util.List;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.QueryPart;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * The payments of some accounts in some statuses. Every index for lists holds a run for each account and status, in
 * order of creation, so a page is merged from the heads of those runs and costs the same however long they are.
 */
record IndexRanges(Condition accounts, List<PaymentStatus> statuses) {
    static final String NEWEST = "order by created_at desc, seq desc";

    /** How many payments a page looks through for what its index does not hold. The runs share them. */
    private static final int MAX_SIFTED = 10_000;

    private static final int MIN_SIFTED_OF_RUN = 20;

    // Only the runs with the newest heads can have a part in the page. Nor can a row that is older than a page's worth
    // of others, so a short sample of each run says where to stop reading them all.
    private static final String MERGED = expand("""
            with runs as materialized (
                select owner, wanted from $runs, lateral ($run $newest limit 1) head $newest limit {3}),
            cutoff as (
                select created_at from runs, lateral ($run $newest limit {4}) sample $newest offset {3} limit 1)
            select page.* from runs, lateral (
                $run and created_at >= coalesce((table cutoff), '-infinity') $newest limit {3}) page
            """);

    private static final String HORIZON = expand("""
            with runs as materialized (
                select owner, wanted from $runs, lateral ($run order by created_at desc limit 1) head)
            select max(created_at) from runs, lateral (
                $run order by created_at desc
                offset (select greatest(%d, %d / greatest(1, count(*))) from runs) limit 1) far
            """.formatted(MIN_SIFTED_OF_RUN, MAX_SIFTED));

    private static final String AMONG = """
            select seq, created_at from (select * from payment where seq = any({3}::bigint[]) offset 0) payment
            where account_seq = any(array(select seq from account where {0}))
              and status = any({1}::payment_status[]) and {2}
            """;

    /** A query for the {@code seq} and {@code created_at} of at least this many of the newest matches. */
    QueryPart newest(Condition wanted, int count) {
        return DSL.sql(MERGED, accounts, literals(), wanted, DSL.inline(count), DSL.inline((int) Math.sqrt(count) + 1));
    }

    /** The same for the matches among a few payments. */
    QueryPart among(List<Long> seqs, Condition wanted) {
        return DSL.sql(AMONG, accounts, literals(), wanted, DSL.val(seqs.toArray(Long[]::new)));
    }

    /** How far back one page may sift the payments that an index finds. Null if they are few enough to sift all. */
    @Nullable
    Instant horizon(DSLContext sql, Condition indexed) {
        return sql.fetchSingle(HORIZON, accounts, literals(), indexed).get(0, Instant.class);
    }

    private Field<String[]> literals() {
        return DSL.val(statuses.stream().map(PaymentStatus::getLiteral).toArray(String[]::new));
    }

    private static String expand(String query) {
        return query.replace(
                        "$runs",
                        "(select seq as owner from account where {0}) owners, unnest({1}::payment_status[]) wanted")
                .replace(
                        "$run",
                        "select seq, created_at from payment where account_seq = owner and status = wanted and {2}")
                .replace("$newest", NEWEST);
    }
}
