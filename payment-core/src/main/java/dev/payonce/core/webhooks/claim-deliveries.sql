-- Leases those of the outbox rows that are queued, as claim.sql does, and reads their endpoints.
with claimed as (
    update outbox set state = 'leased', lease = (select transaction_number()), due_at = now() + :LEASE
    where id = any(array(
        select id from outbox where id = any(:ids::bigint[]) and state::text = 'queued' for update skip locked))
    returning id, lease as token, failures, flow as endpoint_seq, event_subject as subject, event_version as version,
        now() as claimed_at)
select claimed.*, found.* from claimed left join lateral (
    select url, secret from endpoint where seq = claimed.endpoint_seq and secret is not null and disabled_at is null
    limit 1) found on true
