-- Marks those of the payments that are unmarked and unfinished, and has their intents read. One that has stored an
-- intent keeps it. "is true" keeps the planner on the index of ids.
with found as (select unnest(:id::uuid[]) as id, unnest(:intent::text[]) as intent),
altered as (
    update payment set version = version + 1, updated_at = now(), status = 'processing', marked = true,
        gateway_reference = coalesce(gateway_reference, (select intent from found where found.id = payment.id))
    where id = any(array(select id from found)) and (not marked and status in (:BEFORE_CONFIRM)) is true
    returning seq, account_seq)
select make_due(seq, 'payment', account_seq, :STATUS_CHECK) from altered order by seq
