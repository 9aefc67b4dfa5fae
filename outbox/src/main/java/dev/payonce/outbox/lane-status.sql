-- Work that keeps failing has waited since its first failure. The oldest is taken to be among the 20 that failed most often.
select case when paused then coalesce(paused_at, now()) end as paused_at, pause_reason,
    case when bulk_paused then coalesce(bulk_paused_at, now()) end as bulk_paused_at, bulk_pause_reason,
    rate, nullif(allowed_rate(lane.*), 1e9) as current_rate,
    least(case when down then coalesce(down_since, now()) end, blocked_since) as down_since,
    coalesce(blocked, last_error) as last_error,
    waiting.backlog + (select count(*) from outbox where lane = name and state in ('queued', 'leased')) as backlog,
    waiting.scheduled,
    least(waiting.oldest,
          (select min(due_at) from outbox where lane = name and state = 'queued' and due_at <= now()),
          (select min(failing_since(id, failures))
           from (select id, failures from outbox where lane = 'payments' and failures > 0 order by failures desc limit 20) failing))
        as oldest_due_at,
    not is_checked() as checking
from lane,
    (select string_agg(reason, ' ') as blocked, min(since) as blocked_since
     from current_gateway_problems() where kind in ('key', 'queue')) problems,
    (select count(*) filter (where due_at <= now() or failures > 0) as backlog,
            count(*) filter (where due_at > now() and failures = 0) as scheduled,
            min(due_at) filter (where due_at <= now()) as oldest
     from outbox where lane = 'payments' and state = 'waiting') waiting
where name = 'payments'
