-- Extends the leases that still have their tokens. A row that is locked is being written, and needs no renewal.
-- The cast of the state keeps the planner on the primary key.
update outbox set due_at = now() + :LEASE
where id = any(array(
    select work.id
    from unnest(:id::bigint[], :token::bigint[]) mine(id, token),
        lateral (select id, lease, state from outbox where id = mine.id for update skip locked) work
    where work.lease = mine.token and work.state::text = 'leased'))
