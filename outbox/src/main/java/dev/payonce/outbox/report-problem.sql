-- A process repeats a problem with its key or its queue, so the problem of one that has been replaced soon expires.
insert into gateway_problem as known (kind, reason, expires_at)
select kind, :reason::text, case when kind <> 'events' then now() + interval '30 seconds' end
from (select :kind::problem_kind as kind) given
on conflict (kind) do update
set reason = excluded.reason, expires_at = excluded.expires_at,
    since = case when known.expires_at < now() then now() else known.since end
