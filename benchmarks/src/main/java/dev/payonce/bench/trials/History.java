package dev.payonce.bench.trials;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.DAYS;

import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.bench.systems.Sizes;
import dev.payonce.bench.systems.Tables;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.springframework.util.DigestUtils;

/**
 * 450 days of finished payments, written by SQL and numbered from 1, of which a third were declined. Every tenth
 * belongs to the account that the load pays from and has full metadata; a thousand other accounts share the rest.
 */
record History(Size size, int payments) {

    /** A customer, a reference and a batch that a quarter of the payments have each, and none has two of. */
    static final String COMMON = "common";

    private static final int LARGE_OVER_SMALL = 100;
    private static final int PARTS = 40;

    enum Size {
        EMPTY,
        SMALL,
        LARGE;

        /** Its column in the results. */
        String system() {
            return "payonce-" + name().toLowerCase(Locale.ROOT);
        }
    }

    private static final String ACCOUNTS = """
            truncate reconciliation, finding, awaited, failed_try, audit, endpoint;
            insert into account (name) select 'shop ' || n from generate_series((select count(*) + 1 from account), 1010) n;
            insert into api_key (account_seq, secret_hash)
            select seq, sha256(id::bytea) from account where seq not in (select account_seq from api_key) order by seq;
            insert into endpoint (account_seq, api_key_seq, url, secret, event_types)
            values (1, 1, '$hook', 'whsec_' || encode(sha256('secret'), 'base64'), '{payment.disputed}');
            select setval('subject_seq', greatest(nextval('subject_seq'), 2 * $all))
            """;

    // The first account's ids follow from their keys, as real ones do.
    // The last thousand fall in the last ten minutes at either size, so that only what is old differs.
    private static final String PAYMENTS = """
            insert into payment (
                seq, created_at, updated_at, succeeded_at, id, fingerprint, account_seq, api_key_seq, amount, status,
                version, amount_captured, amount_reserved, amount_refunded, marked, bulk, manual, currency,
                idempotency_key, payment_method, customer, description, reference, batch, metadata,
                gateway_reference, failure)
            select n, at, at + interval '300 ms', case when paid then at + interval '300 ms' end,
                   case when account = 1 then encode(substr(sha256(prefix || hash::bytea), 1, 16), 'hex')
                        else hash end::uuid,
                   hash::uuid, account, account, 1999,
                   case when paid then 'succeeded'::payment_status when n <= 50 then 'canceled' else 'failed' end,
                   3, case when paid then 1999 else 0 end, refunded, refunded, true, false, false, 'USD',
                   'key-' || hash, 'pm_card_visa',
                   case when n / 10 % 4 = 0 then '$common' else 'cus_' || left(hash, 14) end,
                   'Order ' || n,
                   case when n / 10 % 4 = 1 then '$common' else 'order-' || n end,
                   case n / 10 % 4 when 2 then '$common' when 3 then 'run-' || n / 10000 end,
                   case when account = 1 then full_metadata else '{"channel": "web", "plan": "monthly"}' end,
                   'pi_' || right(hash, 24),
                   case when not paid and n > 50 then '{"code": "card_declined", "message": "Declined."}'::json end
            from (
                select n, md5(n::text) as hash, n > 50 and n % 3 > 0 as paid,
                       case when n > 50 and n % 3 > 0 and n % 49 = 0 then 500 else 0 end as refunded,
                       case when n % 10 = 0 then 1 else 2 + n % 1009 end as account,
                       now() - case when n > $all - 1000 then interval '600 ms' * ($all - n + 1)
                                    else interval '1 day' + interval '449 days' * (1 - n::float8 / $all) end as at
                from (select generate_series($from, $to) as n) numbers
                offset 0) made,
                (select json_object_agg('field_' || n, md5(n::text)) as full_metadata from generate_series(1, 20) n) pairs,
                (select id::bytea || '\\x00' || 'payment' || '\\x00' || 'key-' as prefix from account where seq = 1) ids
            """;

    // As retention would leave them.
    private static final String EVENTS = """
            insert into event (subject, place, occurred_at, version, account_seq, type, status, has_reference, bulk,
                               amount_refunded, amount_refundable, disputed)
            select seq, seq, case when step = 1 then created_at else updated_at end, step, account_seq,
                   case when step = 1 then 'payment.created' else 'payment.' || status end::event_type,
                   case when step = 1 then 'pending' else status end, step > 1, bulk, 0, 0, false
            from payment, (values (1), (3)) steps (step)
            where created_at > now() - interval '89 days'
            """;

    private static final String THE_REST = """
            insert into refund (seq, payment_seq, created_at, updated_at, id, payment_id, account_seq, amount, status,
                                currency, gateway_reference)
            select $all + seq, seq, updated_at, updated_at, md5(id::text)::uuid, id, account_seq, amount_refunded,
                   'succeeded', currency, 're_' || right(gateway_reference, 24)
            from payment where amount_refunded > 0;
            insert into batch_total (account_seq, batch, status, currency, failure_code, payments, amount)
            select account_seq, batch, status, currency, coalesce(failure ->> 'code', ''), count(*), sum(amount)
            from payment where batch is not null group by 1, 2, 3, 4, 5;
            insert into delivery (endpoint_seq, attempt, duration_ms, status_code, event_type, event_id)
            select seq, 1, 20, 200, 'payment.succeeded', 'evt_' || md5(n::text) || lpad(to_hex(n), 8, '0') || '3'
            from endpoint, generate_series(1, $all / 25) n;
            update lane set key_accepted_at = now();
            insert into audit (operator, via, address, action, result)
            select 'admin', 'api', '127.0.0.1', 'login', 'done' from generate_series(1, $all / 100)
            """;

    /** For each index of the two large tables, the statement that drops it or the one that makes it again. */
    private static final String INDEXES = """
            select case when %s then coalesce('alter table ' || indrelid::regclass || ' drop constraint ' || conname,
                                              'drop index ' || indexrelid::regclass)
                        else coalesce('alter table ' || indrelid::regclass || ' add constraint ' || conname || ' '
                                      || pg_get_constraintdef(owner.oid), pg_get_indexdef(indexrelid)) end
            from pg_index left join pg_constraint owner on conindid = indexrelid
            where indrelid in ('payment'::regclass, 'event'::regclass)
            order by conname
            """;

    static History of(Size size, int stored) {
        return new History(
                size,
                switch (size) {
                    case EMPTY -> 0;
                    case SMALL -> Math.max(Sizes.MIN_STORED, stored / LARGE_OVER_SMALL);
                    case LARGE -> stored;
                });
    }

    /** What a payment's key, customer and intent are made from. */
    static String hash(int number) {
        return DigestUtils.md5DigestAsHex(Integer.toString(number).getBytes(UTF_8));
    }

    static Instant daysAgo(int days) {
        return Instant.now().minus(days, DAYS);
    }

    /** Takes the place of whatever is stored. Building the indexes afterwards takes a fraction of the time. */
    void write(RunningSystem system) {
        system.reset();
        if (payments == 0) {
            return;
        }
        system.freeze();
        List<String> indexes = system.tables().column(INDEXES.formatted(false));
        system.tables().column(INDEXES.formatted(true)).forEach(system.tables()::execute);
        run(system, List.of(ACCOUNTS.replace("$hook", system.gateway().url() + "/hooks")));
        // As in production, vacuum lets later rows fill the gaps that large ones leave. Otherwise the measured payments
        // would
        // be scattered over all the old pages.
        for (int part = 0; part < PARTS; part += 2) {
            run(system, List.of(part(part), part(part + 1)));
            run(system, List.of("vacuum (freeze) payment"));
        }
        run(system, List.of(EVENTS, THE_REST));
        // First, so that the rows get their commit hints in one pass, and before any index has to be vacuumed.
        run(system, List.of("vacuum (freeze) event, refund, delivery, audit, batch_total"));
        run(system, indexes);
        system.tables().execute("analyze");
        system.tables().execute("checkpoint");
        system.tables().forgetStatements();
        system.thaw();
    }

    private String part(int number) {
        return PAYMENTS.replace("$from", Long.toString((long) payments * number / PARTS + 1))
                .replace("$to", Long.toString((long) payments * (number + 1) / PARTS));
    }

    /** Side by side, and with no triggers. */
    private void run(RunningSystem system, List<String> statements) {
        statements.parallelStream().forEach(sql -> {
            try (Tables tables = system.connect()) {
                tables.execute(
                        "set session_replication_role = replica; set maintenance_work_mem = '1GB'; set jit = off");
                tables.execute(sql.replace("$all", Integer.toString(payments)).replace("$common", COMMON));
            }
        });
    }
}
