-- Leases those of the outbox rows that are queued, as claim.sql does, and reads their endpoints as they are now. It
-- defers the rows of a disabled endpoint, and drops those whose event is gone or no longer wanted.
with queued as materialized (
    select work.*, url, secret, old_secrets, revision, occurred_at,
        secret is not null and occurred_at is not null and wants(event_types, type) as wanted, disabled_at is null as enabled
    from (select id, failures, flow as endpoint_seq, event_subject as subject, event_version as version from outbox
          where id = any(:ids::bigint[]) and state::text = 'queued' for update skip locked) work
    left join lateral (select * from endpoint where seq = work.endpoint_seq limit 1) endpoint on true
    left join lateral (
        select type, occurred_at from event where subject = work.subject and version = work.version limit 1) event on true),
deferred as (
    insert into deferred_delivery (occurred_at, subject, version, endpoint_seq)
    select occurred_at, subject, version, endpoint_seq from queued where wanted and not enabled
    on conflict do nothing),
removed as (delete from outbox where id = any(array(select id from queued where not (wanted and enabled)))),
claimed as (
    update outbox set state = 'leased', lease = (select transaction_number()), due_at = now() + :LEASE
    where id = any(array(select id from queued where wanted and enabled))
    returning id, lease as token)
select id, token, failures, endpoint_seq, revision, subject, version, now() as claimed_at, url, secret, old_secrets
from claimed join queued using (id)
