update outbox
set state = 'waiting', lease = null, due_at = now() + :after::interval, priority = :priority::smallint,
    last_error = :error::text, failures = failures_after(failures, :error::text)
where id = :id::bigint and lease = :token::bigint
