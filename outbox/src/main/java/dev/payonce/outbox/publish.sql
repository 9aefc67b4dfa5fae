-- Sets due rows to 'queued' and returns them, within the lane's rate (a token bucket) and window (its queue limit).
-- The flows come in the order in which they are served, each with the most that it may have.
with allowed as (
    select * from unnest(:priority::smallint[], :flow::int[], :since::timestamptz[], :rows::int[], :flows_in_rank::int[])
        allowance(priority, flow, since, rows, flows_in_rank)),
limits as materialized (
    select allowed_rate(lane.*) as rate, greatest(:TOKENS_PER_ROW, allowed_rate(lane.*) * :SECONDS_OF_TOKENS) as capacity
    from lane where name = :LANE),
-- The bucket must still be at the turn of the scan, or the counts would miss what another relay has queued since.
latest as materialized (
    select turn, least(
        :most::int,
        floor(least(capacity, tokens + rate * greatest(0, extract(epoch from now() - refilled_at))) / :TOKENS_PER_ROW),
        queue_window(rate / :TOKENS_PER_ROW) - :queued::int) as rows
    from limits, bucket where lane = :LANE and turn = :turn::bigint),
room as materialized (
    select coalesce(max(rows), 0) as rows from latest, lateral (
        select from bucket where lane = :LANE and turn = latest.turn and latest.rows > 0 for update skip locked) unchanged),
-- Rows whose lease has run out come first, since money may have moved for them.
admitted as materialized (
    select id from (
        select id from outbox
        where lane = :LANE and state = 'leased' and due_at between :leased_since::timestamptz and now()
        order by due_at for update skip locked) abandoned
    union all
    select share.id from allowed, lateral (
        select id from outbox
        where lane = :LANE and state = 'waiting' and priority = allowed.priority and flow = allowed.flow
          and due_at between allowed.since and now()
        order by due_at limit least(allowed.rows, ceil((table room) / allowed.flows_in_rank))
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
