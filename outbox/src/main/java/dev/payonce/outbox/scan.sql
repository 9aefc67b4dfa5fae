-- Finds where a lane's live rows begin: one row for each flow with due work, one for the queued rows and one for the
-- leased. An ordinary scan starts from the last one's bookmarks and from the rows that have come due since.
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
flows as (
    select priority, flow, min(since) as since
    from (table bookmarked union all table arrived union all select * from every_flow where due_at <= now()) found
    group by priority, flow)
-- No payment's row is due during a pause of its priority, or before the database has been checked for lost commits.
select 'waiting'::outbox_state as state, priority, flow, head as since,
    priority < (select case when name <> 'payments' or is_checked() then paused_from else 0 end
                from lane where name = :LANE) as due,
    null::timestamptz as arrivals_since, null::float8 as rate
from flows, lateral (
    select due_at as head from outbox
    where lane = :LANE and state = 'waiting' and priority = flows.priority and flow = flows.flow
      and due_at between since and now()
    order by due_at limit 1) oldest
union all
select wanted, null, null, least(head, now() + :LEASE - :COMMIT_DELAY), (head <= now()) is true,
    now() - :COMMIT_DELAY, (select allowed_rate(lane.*) from lane where name = :LANE)
from (values ('queued'::outbox_state, :queued_since::timestamptz), ('leased', :leased_since::timestamptz)) bookmark(wanted, since)
left join lateral (
    select due_at as head from outbox
    where lane = :LANE and state = wanted and state in ('queued', 'leased') and due_at >= since
    order by due_at limit 1) oldest on true
