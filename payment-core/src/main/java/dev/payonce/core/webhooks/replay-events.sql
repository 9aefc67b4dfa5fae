-- Adds the deliveries for a replay's next chunk of the feed, and moves its cursor in the same commit. An event that
-- still has a delivery gets no second one, and its wait ends. It changes one row if the replay goes on, and else none.
with running as materialized (
    select replay.*, account_seq, event_types
    from replay, lateral (select account_seq, event_types from endpoint where seq = endpoint_seq limit 1) endpoint
    where endpoint_seq = :endpoint::int for update of replay skip locked),
chunk as materialized (
    select next.* from running, lateral (
        select place, subject, version, occurred_at, type from event
        where account_seq = running.account_seq and place < running.last_place
          and (place, subject, version) > (running.place, running.subject, running.version)
        order by place, subject, version limit :CHUNK) next),
wanted as materialized (
    select chunk.*, (select id from outbox
                     where event_subject = chunk.subject and event_version = chunk.version and flow = endpoint_seq
                     limit 1) as outbox_id
    from chunk, running
    where occurred_at >= events_from and wants(event_types, type)
      and (select true from deferred_delivery deferred
           where (deferred.endpoint_seq, deferred.occurred_at, deferred.subject, deferred.version)
               = (running.endpoint_seq, chunk.occurred_at, chunk.subject, chunk.version)) is null),
retried as (
    update outbox set due_at = least(due_at, now()), failures = 0
    where id = any(array(select outbox_id from wanted)) and state::text = 'waiting'),
added as (
    insert into outbox (lane, kind, flow, priority, event_subject, event_version)
    select 'webhooks', 'webhook', :endpoint::int, :BULK, subject, version from wanted where outbox_id is null),
finished as (
    delete from replay where endpoint_seq = (select endpoint_seq from running) and (select count(*) from chunk) < :CHUNK)
update replay set (place, subject, version) =
    (select place, subject, version from chunk order by place desc, subject desc, version desc limit 1)
where endpoint_seq = (select endpoint_seq from running) and (select count(*) from chunk) = :CHUNK
