package dev.payonce.core.operations;

import dev.payonce.platform.db.Database;
import java.util.List;

/** Deletes what is kept only for a time, in short commits. Two that run at once delete the same rows, harmlessly. */
public final class Retention {
    private static final int CHUNK = 2000;
    private static final String CUTOFF = "now() - interval '90 days'";

    // Each statement looks at the oldest row of every owner first, so finding nothing to do costs one probe for each.
    private static final String EVENTS = """
            with due as materialized (
                select seq from account
                where (select occurred_at from event where account_seq = account.seq
                       order by place, subject, version limit 1) < %1$s
                limit 1),
            deleted as (
                delete from event where ctid = any(array(
                    select ctid from (
                        select ctid, occurred_at from event where account_seq = (table due)
                        order by place, subject, version limit %2$d) oldest
                    where occurred_at < %1$s))
                returning account_seq, place, subject, version),
            noted as (
                insert into feed_start select * from deleted order by place desc, subject desc, version desc limit 1
                on conflict (account_seq) do update
                set (place, subject, version) = (excluded.place, excluded.subject, excluded.version)
                where (feed_start.place, feed_start.subject, feed_start.version)
                    < (excluded.place, excluded.subject, excluded.version))
            select from deleted limit 1
            """.formatted(CUTOFF, CHUNK);

    private static final String DELIVERIES = """
            with due as materialized (
                select seq from endpoint
                where (select tried_at from delivery where endpoint_seq = endpoint.seq order by seq limit 1) < %1$s
                limit 1),
            deleted as (
                delete from delivery where ctid = any(array(
                    select ctid from (
                        select ctid, tried_at from delivery where endpoint_seq = (table due) order by seq limit %2$d) oldest
                    where tried_at < %1$s))
                returning 1)
            select from deleted limit 1
            """.formatted(CUTOFF, CHUNK);

    private static final String FAILED_TRIES = """
            with deleted as (
                delete from failed_try where seq = any(array(
                    select seq from (select seq, tried_at from failed_try order by seq limit %2$d) oldest
                    where tried_at < %1$s))
                returning 1)
            select from deleted limit 1
            """.formatted(CUTOFF, CHUNK);

    private static final String LEFT_BY_FAILED_RECONCILIATIONS = """
            with deleted as (
                delete from awaited where ctid = any(array(
                    select ctid from awaited
                    where reconciliation_seq = (
                        select seq from reconciliation
                        where seq = (select min(reconciliation_seq) from awaited) and status <> 'running')
                    limit %d))
                returning 1)
            select from deleted limit 1
            """.formatted(CHUNK);

    private final Database database;

    public Retention(Database database) {
        this.database = database;
    }

    /** Returns whether there may be more. */
    public boolean deleteSome() {
        boolean any = false;
        for (String statement : List.of(EVENTS, DELIVERIES, FAILED_TRIES, LEFT_BY_FAILED_RECONCILIATIONS)) {
            any |= database.statement(sql -> sql.fetch(statement)).isNotEmpty();
        }
        return any;
    }
}
