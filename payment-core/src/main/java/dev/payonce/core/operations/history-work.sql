select refund_id, work.* from payment_and_refunds(:seq::bigint) subjects, lateral (
    select state::text, due_at, failures, priority::int, last_error from outbox where id = subjects.seq limit 1) work
order by due_at limit :MAX_ENTRIES
