-- Sets due rows to 'queued' and returns them, within the lane's rate (a token bucket) and window (its queue limit).
with due as (
    select * from unnest(:priority::smallint[], :flow::int[], :since::timestamptz[]) bookmark(priority, flow, since)),
given as (select :queued_since::timestamptz as queued_since, :leased_since::timestamptz as leased_since, :most::int as most),
limits as materialized (
    select down, allowed_rate(lane.*) as rate, greatest(:TOKENS_PER_ROW, allowed_rate(lane.*) * :SECONDS_OF_TOKENS) as capacity
    from lane where name = :LANE),
-- Only webhooks have a cap for each flow. It is a quarter of what is free, so endpoints that hang leave slots to the
-- others, however many of them there are.
busy as (
    select flow, count(*) as rows from outbox
    where lane = :LANE and state in ('queued', 'leased') and due_at >= (select least(queued_since, leased_since) from given)
    group by flow),
cap as (
    select greatest(2, least(:MAX_IN_FLIGHT_PER_ENDPOINT, (:WEBHOOKS_IN_FLIGHT - coalesce(sum(rows), 0)::int) / 4)) as rows
    from busy),
flows as (
    select priority, flow, since, null::bigint as most from due where :LANE <> 'webhooks'
    union all
    (select distinct on (flow) priority, flow, since, (table cap) - coalesce(busy.rows, 0)
     from due left join busy using (flow) where :LANE = 'webhooks' and coalesce(busy.rows, 0) < (table cap)
     order by flow, priority)),
-- The flows of a rank share the room evenly, and chance decides when there is too little for all. Status checks share
-- a rank with interactive payments, so that a flood of checks cannot keep those waiting. While the gateway is down
-- there is only one rank, or else one kind of call that keeps failing could use up the few that are sent.
turns as materialized (
    select *, count(*) over (partition by rank) as flows_in_rank
    from (select *, case when (select down from limits) then 0 else greatest(:INTERACTIVE, priority) end as rank
          from flows) ranked
    order by rank, random()),
latest as materialized (
    select turn, least(
        most,
        floor(least(capacity, tokens + rate * greatest(0, extract(epoch from now() - refilled_at))) / :TOKENS_PER_ROW),
        queue_window(rate / :TOKENS_PER_ROW)
            - (select count(*) from outbox where lane = :LANE and state = 'queued' and due_at >= queued_since)) as rows
    from given, limits, (select * from bucket where lane = :LANE order by turn desc limit 1) bucket),
-- The bucket must be unchanged since this statement's snapshot, or the count would miss what another relay has queued.
room as materialized (
    select coalesce(max(rows), 0) as rows from latest, lateral (
        select from bucket where lane = :LANE and turn = latest.turn and latest.rows > 0
          and (exists (select from turns) or (select leased_since <= now() from given))
        for update skip locked) unchanged),
-- Rows whose lease has run out come first, since money may have moved for them.
admitted as materialized (
    select id from (
        select id from outbox
        where lane = :LANE and state = 'leased' and due_at between (select leased_since from given) and now()
        order by due_at for update skip locked) abandoned
    union all
    select share.id from turns, lateral (
        select id from outbox
        where lane = :LANE and state = 'waiting' and priority = turns.priority and flow = turns.flow
          and due_at between turns.since and now()
        order by due_at limit least(turns.most, ceil((table room) / turns.flows_in_rank))
        for update skip locked) share
    limit (table room)),
spent as (
    update bucket
    set turn = turn + 1, refilled_at = now(),
        tokens = (select least(capacity, tokens + rate * greatest(0, extract(epoch from now() - refilled_at))) from limits)
            - :TOKENS_PER_ROW * (select count(*) from admitted)
    where lane = :LANE and turn = (select turn from latest) and exists (select from admitted))
update outbox set state = 'queued', due_at = now() + :LEASE
where id = any(array(select id from admitted))
returning id, trace
