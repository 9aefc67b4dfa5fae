-- The endpoints that have been changed, or have a replay or deferred deliveries. It hops through those from endpoint to
-- endpoint. One has room while it has less than a chunk of bulk deliveries due or, if it keeps failing, waiting at all.
with recursive deferring as (
    (select endpoint_seq from deferred_delivery order by endpoint_seq limit 1)
    union all
    select next.* from deferring, lateral (
        select endpoint_seq from deferred_delivery where endpoint_seq > deferring.endpoint_seq order by endpoint_seq limit 1) next),
busy as (
    table deferring union select endpoint_seq from replay union select seq from endpoint where retried_revision < revision)
select endpoint_seq, revision, retried_revision < revision as changed,
    secret is null or (disabled_at is null and :CHUNK > (
        select count(*) from (
            select from outbox
            where lane = 'webhooks' and state = 'waiting' and priority = :BULK and flow = endpoint_seq
              and due_at <= case when failed_tries < :ENDPOINT_KEEPS_FAILING_FROM then now() else 'infinity' end
            order by due_at limit :CHUNK) ahead)) as has_room
from busy, lateral (select * from endpoint where seq = endpoint_seq limit 1) endpoint
