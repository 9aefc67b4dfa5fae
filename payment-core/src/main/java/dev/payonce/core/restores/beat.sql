-- The 0.9 lets a lone worker write at every call, and a whole fleet hardly more often.
-- The first call of feed_shift() in an incarnation stores when that incarnation began.
with written as (
    update heartbeat set checked_through = now(), location = data_location()
    where lane = 'payments' and checked_through < now() - 0.9 * :EVERY and is_checked()
    returning checked_through)
select incarnation(), is_checked() as checked, (table written) as committed_at,
    held_before() is null and exists (
        select from outbox where lane = 'payments' and state = 'waiting' and priority = :HELD) as has_released_rows
from feed_shift()
