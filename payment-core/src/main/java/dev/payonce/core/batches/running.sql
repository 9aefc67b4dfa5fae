-- "offset 0" and "limit 1" keep those subqueries index lookups.
select account.id as account_id, account.name as account_name, batch, total, succeeded, unpaid, priority,
    recent, extract(epoch from now() - greatest(measured_from, least(oldest, first_ended)))::float8 as recent_seconds,
    seconds_scheduled::float8
from (select greatest(now() - :RECENT, pace_changed_at) as measured_from from lane where name = 'payments') pace,
    (select account.seq as owner, batch, min(greatest(open.created_at, scheduled_at)) as oldest,
        max(requested_priority(bulk)) as priority,
        greatest(0, extract(epoch from max(scheduled_at) - now())) as seconds_scheduled
    from account, unnest(array[:IN_PROGRESS]::payment_status[]) wanted, lateral (
        select batch, created_at, scheduled_at, bulk from payment
        where account_seq = account.seq and status = wanted offset 0) open
    where batch is not null
    group by 1, 2 order by oldest limit :MAX_BATCHES) running,
    lateral (select id, name from account where seq = owner limit 1) account,
    lateral (
        select sum(payments)::bigint as total,
            coalesce(sum(payments) filter (where status not in (:IN_PROGRESS, :UNPAID)), 0)::bigint as succeeded,
            coalesce(sum(payments) filter (where status in (:UNPAID)), 0)::bigint as unpaid,
            count(*) filter (where status not in (:IN_PROGRESS) and since > measured_from) as recent,
            min(since) as first_ended
        from batch_parts(owner, running.batch, array[:UNFINISHED]::payment_status[])) counts
order by oldest
