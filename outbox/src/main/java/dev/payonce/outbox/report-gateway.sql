-- Takes a worker's extra requests out of the bucket, and records what it has seen of the gateway if that is news.
with seen as (select :extra::int as extra, :share::float8 as share, :down::boolean as is_down, :error::text as error),
charged as (
    update bucket set tokens = tokens - extra from seen
    where lane = 'payments' and extra > 0
      and turn >= (select turn from bucket where lane = 'payments' order by turn desc limit 1))
update lane
set down = coalesce(seen.is_down, down), last_error = seen.error,
    down_since = case when down then down_since else now() end,
    pace_changed_at = case when down and not seen.is_down then now() else pace_changed_at end,
    -- Workers report the same overload at about the same time, so only one cut a second counts.
    (slowed_to, slowed_at) = (
        select case when cuts then greatest(:SLOWEST, least(:FASTEST_WHEN_SLOWED, rate_while_up(lane.*)) * seen.share)
                    else slowed_to end,
               case when cuts then now() else slowed_at end
        from (select seen.share < 1 and (slowed_at > now() - interval '1 second') is not true as cuts) cut)
from seen
where name = 'payments' and (seen.share < 1 or seen.is_down <> down or seen.error is distinct from last_error)
