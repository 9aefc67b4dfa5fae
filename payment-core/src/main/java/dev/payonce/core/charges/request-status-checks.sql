-- Makes payments and refunds due for a status check. Nothing can have happened to a payment that is not marked, and an
-- unpaid one stays unpaid.
select make_due(seq, kind, account_seq, :STATUS_CHECK) from (
    select seq, 'payment'::outbox_kind as kind, account_seq from payment
    where seq = any(:seqs::bigint[]) and marked and status not in (:UNPAID)
    union all
    select seq, 'refund', account_seq from refund where seq = any(:seqs::bigint[]) and status not in (:UNPAID)) subjects
order by seq
