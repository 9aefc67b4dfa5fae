-- Isn't sent, and neither is this :NAME or :name?
select id, due_at from outbox -- nor this
where id = :id::bigint and due_at < now() - :AGE and state in (:STATES) and lease <> :id
limit :CHUNK for update :LOCKS
