-- The pause of everything and the pause of bulk payments each have a reason and an age.
alter table lane
    add column paused_at         timestamptz,
    add column bulk_paused_at    timestamptz,
    add column bulk_pause_reason text,
    -- When the pause of everything last ended.
    add column resumed_at        timestamptz,
    -- When a pause or an outage last ended, or the rate was set. How fast work went before says nothing about now.
    add column pace_changed_at   timestamptz;

-- Schema 6 kept only the reason that was given last. The audit log has both, and their times.
update lane set (paused_at, pause_reason, bulk_paused_at, bulk_pause_reason) = (
    select case when paused then coalesce(of_all.acted_at, now()) end,
           case when paused then case when of_all.acted_at is null then pause_reason else of_all.detail end end,
           case when bulk_paused then coalesce(of_bulk.acted_at, now()) end,
           case when bulk_paused then case when of_bulk.acted_at is null then pause_reason else of_bulk.detail end end
    from (select) one
    left join (select * from audit where action = 'gateway.pause' and result = 'done' order by seq desc limit 1) of_all on true
    left join (select * from audit where action = 'gateway.pause_bulk' and result = 'done' order by seq desc limit 1) of_bulk on true)
where name = 'payments';

-- What keeps work from the gateway right now. The causes are the labels of Delay.Cause.
create function current_delays() returns table (cause text, since timestamptz, reason text) language sql stable as $$
    select 'pause', coalesce(paused_at, now()), coalesce(pause_reason, 'No reason was given.')
    from lane where name = 'payments' and paused
    union all
    select 'bulk_pause', coalesce(bulk_paused_at, now()), coalesce(bulk_pause_reason, 'No reason was given.')
    from lane where name = 'payments' and bulk_paused
    union all
    select 'down', coalesce(down_since, now()), coalesce(last_error, 'The gateway does not answer properly.')
    from lane where name = 'payments' and down
    union all
    select kind::text, since, reason from current_gateway_problems() where kind in ('key', 'queue')
    union all
    select 'check', checked_through, 'Money is held until a worker has checked that the database has lost nothing.'
    from heartbeat where not is_checked()
    union all
    select 'stall', min(due_at), 'No worker takes what is in the payments queue.'
    from outbox where lane = 'payments' and state = 'queued' and due_at < now() - interval '1 minute'
    having count(*) > 0
    union all
    select 'relay', greatest(published_at, oldest.due_at), 'Work is due, and no relay has put any into the payments queue for a minute.'
    from lane,
        lateral (select refilled_at as published_at from bucket where lane = name order by turn desc limit 1) latest,
        lateral (
            select min(due_at) as due_at from outbox
            where greatest(published_at, pace_changed_at) < now() - interval '1 minute'
              and lane = name and state = 'waiting' and priority < paused_from) oldest
    where name = 'payments' and oldest.due_at < now() - interval '1 minute' and is_checked()
      and not exists (select from current_gateway_problems() where kind = 'queue')
      and not exists (select from outbox where lane = name and state in ('queued', 'leased') and (state = 'queued' or due_at > now()))
$$;

-- The time of the first of an outbox row's failures in a row.
create function failing_since(work bigint, failures integer) returns timestamptz language sql stable as $$
    select min(tried_at) from (select tried_at from failed_try where subject = work order by seq desc limit failures) latest
$$;

-- When the first of its failed_tries was made. It means nothing while there are none.
alter table endpoint add column failing_since timestamptz;

update endpoint set (failed_tries, failing_since) = (
    select count(*), min(tried_at) from delivery
    where endpoint_seq = endpoint.seq
      and seq > coalesce((select max(seq) from delivery where endpoint_seq = endpoint.seq and error is null), 0))
where secret is not null;

-- Two findings of one kind and object are the same if this is. A refund at the gateway never changes.
create function finding_facts(kind finding_kind, detail text) returns text language sql immutable as $$
    select case when kind = 'outside_refund' then '' else detail end
$$;

drop index finding_open_by_object;
create index finding_by_object on finding (kind, gateway_reference);

-- A form of the console that has been sent, so that sending it again does nothing.
create table sent_form (
    -- A hash of its address, its input and the token that its page was shown with.
    id       uuid primary key,
    sent_at  timestamptz not null default now(),
    answered boolean not null default false,
    -- Where its answer redirected to, if it did.
    location text
);

create index sent_form_by_time on sent_form (sent_at);
