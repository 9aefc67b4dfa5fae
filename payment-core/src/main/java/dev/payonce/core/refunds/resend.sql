with altered as (
    update refund set version = version + 1, updated_at = now(), round = round + 1, round_closed = false,
        may_complete_late = false, marked_at = null, round_began_at = null
    where seq = :seq::bigint and waits_for_person(refund.*)
    returning seq, account_seq)
select make_due(seq, 'refund', account_seq, :STATUS_CHECK) from altered
