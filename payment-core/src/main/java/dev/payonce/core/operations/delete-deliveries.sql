-- Checks the oldest delivery of each endpoint to find one with work, so an idle pass costs one lookup for each.
delete from delivery where ctid = any(array(
    select ctid from (
        select ctid, tried_at from delivery where endpoint_seq = (
            select seq from endpoint
            where now() - :DAYS * interval '1 day' > (select tried_at from delivery where endpoint_seq = endpoint.seq order by seq limit 1)
            limit 1)
        order by seq limit :CHUNK) oldest
    where tried_at < now() - :DAYS * interval '1 day'))
