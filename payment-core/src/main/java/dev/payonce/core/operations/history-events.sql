select id as subject, refund_id, latest.* from payment_and_refunds(:seq::bigint) subjects, lateral (
    select occurred_at, version, type::text, requested::text, amount_refunded, old_metadata is not null as new_metadata
    from event where subject = subjects.seq order by version desc limit :MAX_ENTRIES) latest
order by occurred_at desc, version desc limit :MAX_ENTRIES
