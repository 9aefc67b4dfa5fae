select paused, bulk_paused, pause_reason, rate, nullif(allowed_rate(lane.*), 1e9) as current_rate,
    down or blocked is not null as down, coalesce(blocked, last_error) as last_error,
    waiting.backlog + (select count(*) from outbox where lane = name and state in ('queued', 'leased')) as backlog,
    waiting.scheduled,
    least(waiting.oldest, (select min(due_at) from outbox where lane = name and state = 'queued' and due_at <= now())) as oldest_due_at,
    not is_checked() as checking
from lane,
    (select string_agg(reason, ' ') as blocked from current_gateway_problems() where kind in ('key', 'queue')) problems,
    (select count(*) filter (where due_at <= now() or failures > 0) as backlog,
            count(*) filter (where due_at > now() and failures = 0) as scheduled,
            min(due_at) filter (where due_at <= now()) as oldest
     from outbox where lane = 'payments' and state = 'waiting') waiting
where name = 'payments'
