package dev.payonce.bench;

import dev.payonce.dev.Database;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Fills a database by SQL with 450 days of payments in 20 accounts, of which the first has a fifth. The newest
 * hundredth is a batch that waits behind a pause, and the hundredth before it succeeded in the last ten minutes.
 */
record History(Database database, int payments) {
    private static final String ACCOUNTS = """
            insert into account (name) select 'shop ' || n from generate_series(1, 20) n;
            insert into api_key (account_seq, secret_hash)
            select seq, sha256((id || n)::bytea) from generate_series(1, 2) n, account order by n, seq;
            insert into endpoint (account_seq, api_key_seq, url, secret, event_types)
            values (1, 1, 'http://127.0.0.1/hooks', 'unused', '{payment.disputed}');
            update lane set paused = true where name = 'payments'
            """;

    private static final String PAYMENTS = """
            insert into payment (
                seq, created_at, updated_at, succeeded_at, id, fingerprint, account_seq, api_key_seq, amount, status,
                amount_captured, marked, bulk, manual, currency, idempotency_key, payment_method, customer, description,
                reference, batch, gateway_reference, failure)
            select n, at, at, case when status = 'succeeded' then at + interval '300 ms' end, id, id, account, account,
                1999, status::payment_status, case when status = 'succeeded' then 1999 else 0 end, status <> 'pending',
                status = 'pending', false, 'USD', 'key-' || n, 'pm_card_visa', 'cus_' || n % 200000, 'Order ' || n,
                'order-' || n,
                case when status = 'pending' then 'running' when n % 4 = 0 then 'run-' || n / 100000 end,
                case when status <> 'pending' then 'pi_' || n end,
                case when status = 'failed' then '{"code": "card_declined", "message": "Declined."}'::json end
            from (
                select n, md5(n::text)::uuid as id,
                    case when n % 5 = 0 then 1 when n > $all * 0.99 then 2 else 2 + n % 19 end as account,
                    case when n > $all * 0.99 then 'pending' when n % 13 = 0 then 'failed' else 'succeeded' end as status,
                    now() - case when n > $all * 0.99 then interval '1 second' * (($all - n) / 1000)
                        when n > $all * 0.98 then interval '10 minutes' * (0.99 - n::float8 / $all) * 100
                        else interval '450 days' * (1 - n::float8 / $all) end as at
                from (select generate_series($from, $to) as n) numbers offset 0) made
            """;

    // As retention would leave them.
    private static final String EVENTS = """
            insert into event (subject, place, occurred_at, version, account_seq, type, status, has_reference, bulk,
                amount_refunded, amount_refundable, disputed)
            select seq, seq, created_at + (step - 1) * interval '300 ms', step, account_seq,
                case when step = 1 then 'payment.created' else 'payment.' || status end::event_type,
                case when step = 1 then 'pending' else status end, step > 1, bulk, 0, 0, false
            from payment, (values (1), (2)) steps (step)
            where created_at > now() - interval '89 days' and (step = 1 or status <> 'pending')
            """;

    private static final String WORK = """
            select setval('subject_seq', $all);
            insert into outbox (id, kind, flow, priority, due_at, failures, last_error)
            select seq, 'payment', account_seq, 2, created_at, case when seq % 100 = 0 then 6 else 0 end, 'create: HTTP 502'
            from payment where status = 'pending';
            insert into failed_try (subject, next_try_at, error)
            select id, now(), last_error from outbox, generate_series(1, 6) where failures > 0;
            insert into delivery (endpoint_seq, attempt, duration_ms, status_code, event_type, event_id)
            select 1, 1, 20, 200, 'payment.succeeded', 'evt_' || md5(n::text) || lpad(to_hex(n), 8, '0') || '2'
            from generate_series(1, $all / 25) n;
            insert into audit (operator, via, address, action, result)
            select 'admin', 'api', '127.0.0.1', 'login', 'done' from generate_series(1, 10000)
            """;

    /** For each index of the two large tables, the statement that drops it or the one that makes it again. */
    private static final String INDEXES = """
            select case when %s then coalesce('alter table ' || indrelid::regclass || ' drop constraint ' || conname,
                    'drop index ' || indexrelid::regclass)
                else coalesce('alter table ' || indrelid::regclass || ' add constraint ' || conname || ' '
                    || pg_get_constraintdef(owner.oid), pg_get_indexdef(indexrelid)) end
            from pg_index left join pg_constraint owner on conindid = indexrelid
            where indrelid in ('payment'::regclass, 'event'::regclass)
            """;

    /** Building indexes afterwards takes a fraction of the time. */
    void write() {
        List<String> indexes = run(INDEXES.formatted(false));
        run(INDEXES.formatted(true)).forEach(this::run);
        run(ACCOUNTS);
        Stream.of(0, payments / 2)
                .map(before -> PAYMENTS.replace("$from", Integer.toString(before + 1))
                        .replace("$to", Integer.toString(before + payments / 2)))
                .toList()
                .parallelStream()
                .forEach(this::run);
        Stream.of(EVENTS, WORK).parallel().forEach(this::run);
        indexes.parallelStream().forEach(this::run);
        run("vacuum analyze");
    }

    /** Runs statements as the owner, with no triggers, and returns the first column of the first one's rows. */
    List<String> run(String sql) {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "set session_replication_role = replica; set maintenance_work_mem = '512MB'; set jit = off");
            List<String> column = new ArrayList<>();
            if (statement.execute(sql.replace("$all", Integer.toString(payments)))) {
                try (ResultSet rows = statement.getResultSet()) {
                    while (rows.next()) {
                        column.add(rows.getString(1));
                    }
                }
            }
            return column;
        } catch (SQLException e) {
            throw new BenchException("PostgreSQL failed: " + e.getMessage());
        }
    }
}
