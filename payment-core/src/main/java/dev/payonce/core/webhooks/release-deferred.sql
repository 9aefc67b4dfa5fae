-- Moves a chunk of an endpoint's deferred deliveries back to the outbox, oldest first, or drops them if it is deleted.
with chunk as materialized (
    select ctid, subject, version from deferred_delivery where endpoint_seq = :endpoint::int
    order by occurred_at, subject, version limit :CHUNK for update skip locked),
added as (
    insert into outbox (lane, kind, flow, priority, event_subject, event_version)
    select 'webhooks', 'webhook', :endpoint::int, :BULK, subject, version from chunk
    where (select secret is not null from endpoint where seq = :endpoint::int))
delete from deferred_delivery where ctid = any(array(select ctid from chunk))
