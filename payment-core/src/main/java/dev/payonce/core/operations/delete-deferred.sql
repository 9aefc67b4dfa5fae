-- A deferred delivery goes with its event. Like delete-deliveries.sql, an idle pass costs one lookup for each endpoint.
delete from deferred_delivery where ctid = any(array(
    select ctid from deferred_delivery
    where occurred_at < now() - :DAYS * interval '1 day' and endpoint_seq = (
        select seq from endpoint where now() - :DAYS * interval '1 day' > (
            select occurred_at from deferred_delivery where endpoint_seq = endpoint.seq order by occurred_at limit 1)
        limit 1)
    order by occurred_at limit :CHUNK))
