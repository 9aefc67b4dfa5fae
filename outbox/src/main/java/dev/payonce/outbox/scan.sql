-- Returns the state of a lane, with one row for each flow and priority that has due rows or rows in flight. An ordinary
-- scan starts from the given bookmarks and from the rows that have come due since the last one.
with recursive bookmarked as (
    select * from unnest(:priority::smallint[], :flow::int[], :since::timestamptz[]) bookmark(priority, flow, since)),
-- A full scan hops through the index from flow to flow, so its cost does not grow with a flow's backlog.
every_flow as (
    (select priority, flow, due_at from outbox where :full_scan::boolean and lane = :LANE and state = 'waiting'
     order by priority, flow, due_at limit 1)
    union all
    select next.* from every_flow, lateral (
        select priority, flow, due_at from outbox
        where lane = :LANE and state = 'waiting' and (priority, flow) > (every_flow.priority, every_flow.flow)
        order by priority, flow, due_at limit 1) next),
arrived as materialized (
    select priority, flow, due_at from outbox
    where lane = :LANE and state = 'waiting'
      and timezone('UTC', due_at) between timezone('UTC', :arrivals_since::timestamptz) and timezone('UTC', now())
    order by timezone('UTC', due_at)),
waiting as (
    select priority, flow, due_at
    from (select priority, flow, min(since) as since from (table bookmarked union all table arrived) found
          group by priority, flow) flows,
        lateral (select due_at from outbox
                 where lane = :LANE and state = 'waiting' and priority = flows.priority and flow = flows.flow
                   and due_at between since and now()
                 order by due_at limit 1) oldest
    union all
    select * from every_flow where due_at <= now()),
flows as materialized (
    select priority, flow, min(due_at) filter (where state = 'waiting') as since,
        count(*) filter (where state <> 'waiting') as in_flight, count(*) filter (where state = 'queued') as queued,
        min(due_at) filter (where state = 'queued') as queued_since, min(due_at) filter (where state = 'leased') as leased_since
    from (select *, 'waiting'::outbox_state as state from waiting
          union all
          select priority, flow, due_at, state from outbox
          where lane = :LANE and state = 'queued' and due_at >= :queued_since::timestamptz
          union all
          select priority, flow, due_at, state from outbox
          where lane = :LANE and state = 'leased' and due_at >= :leased_since::timestamptz) live
    group by priority, flow),
status as materialized (
    select now(), (select turn from bucket where lane = :LANE order by turn desc limit 1),
        allowed_rate(lane.*) as rate, down,
        -- No payment's row is due during a pause of its priority, or before the database has been checked for lost commits.
        case when name <> 'payments' or is_checked() then paused_from else 0 end as paused_from,
        (select coalesce(sum(slots), 0)::int from worker_slots where lane = :LANE and expires_at > now()) as slots,
        totals.*
    from lane, (select coalesce(sum(queued), 0)::int as queued,
                       least(min(queued_since), now() + :LEASE - :COMMIT_DELAY) as queued_since,
                       least(min(leased_since), now() + :LEASE - :COMMIT_DELAY) as leased_since
                from flows) totals
    where name = :LANE)
select status.*, priority, flow, coalesce(account_seq, flow) as account,
    coalesce(failed_tries >= :ENDPOINT_KEEPS_FAILING_FROM, priority = :BULK) as background, in_flight::int, since
from status left join flows on true
left join lateral (select account_seq, failed_tries from endpoint where :LANE = 'webhooks' and seq = flow limit 1) endpoint on true
