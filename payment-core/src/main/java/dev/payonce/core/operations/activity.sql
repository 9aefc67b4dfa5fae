-- Counts one slice of time. "offset 0" and "limit 1" keep those subqueries index lookups.
-- The time to outcome leaves out what the client chose to wait for: a schedule, or a manual capture.
with outcomes as (
    select true as succeeded, manual, succeeded_at - greatest(payment.created_at, scheduled_at) as took
    from account, lateral (
        select manual, succeeded_at, created_at, scheduled_at from payment
        where account_seq = account.seq and succeeded_at >= :start::timestamptz and succeeded_at < :end::timestamptz
        offset 0) payment
    union all
    select false, manual, occurred_at - greatest(created_at, scheduled_at)
    from event, lateral (select manual, created_at, scheduled_at from payment where seq = subject limit 1) payment
    where type = 'payment.failed' and occurred_at >= :start::timestamptz and occurred_at < :end::timestamptz)
select :start::timestamptz as start,
    (select count(*) from account, unnest(enum_range(null::payment_status)) wanted, lateral (
        select from payment
        where account_seq = account.seq and status = wanted
          and created_at >= :start::timestamptz and created_at < :end::timestamptz offset 0) payment) as accepted,
    count(*) filter (where succeeded) as succeeded,
    count(*) filter (where not succeeded) as failed,
    extract(epoch from percentile_disc(0.5) within group (order by took) filter (where timed))::float8 as median,
    extract(epoch from percentile_disc(0.95) within group (order by took) filter (where timed))::float8 as p95
from (select *, not manual and took >= interval '0' as timed from outcomes) outcomes
