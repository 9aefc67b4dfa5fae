-- Reserves evenly spaced times for calls, for each kind apart. It returns nothing while the rate has no limit.
with pace as (select :TOKENS_PER_ROW / (rate * :MARGIN) as gap_seconds from lane where name = 'payments' and rate > 0)
insert into call_schedule as schedule (operation, next_at)
select operation, now() + count(*) * gap_seconds * interval '1 second' - :BURST
from unnest(:operation::text[]) operation, pace group by operation, gap_seconds order by operation
on conflict (operation) do update
set next_at = excluded.next_at + least(greatest(schedule.next_at - now() + :BURST, interval '0'), :MAX_WAIT)
returning operation, extract(epoch from next_at - now())::float8 as next_in_seconds, (table pace)::float8 as gap_seconds
