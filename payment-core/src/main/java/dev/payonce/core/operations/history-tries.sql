-- The first five tries are always kept, since they show the cause and its Request-Id, and weeks of tries may follow.
select refund_id, tried_at, next_try_at, error from (
    select refund_id, tries.* from payment_and_refunds(:seq::bigint) subjects, lateral (
        select distinct on (seq) * from (
            (select *, true as early from failed_try where subject = subjects.seq order by seq limit 5)
            union all
            (select *, false from failed_try where subject = subjects.seq order by seq desc limit :MAX_ENTRIES)) both_ends
        order by seq, early desc) tries
    order by early desc, tried_at desc limit :MAX_ENTRIES) kept
order by tried_at desc
