-- Returns queued rows that no worker has claimed in time, until the messages in the queue would fill the window.
update outbox set due_at = now() + :LEASE
where id = any(array(
    select id from outbox where lane = :LANE and state = 'queued' and due_at between :since::timestamptz and now()
    order by due_at
    limit greatest(0, least(
        :most::int, (select queue_window(allowed_rate(lane.*) / :TOKENS_PER_ROW) from lane where name = :LANE) - :depth::int))
    for update skip locked))
returning id, trace
