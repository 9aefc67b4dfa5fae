insert into finding (reconciliation_seq, kind, payment_id, refund_id, gateway_reference, detail)
select :reconciliation::bigint, * from unnest(
    :kind::finding_kind[], :payment_id::text[], :refund_id::text[], :gateway_reference::text[], :detail::text[])
on conflict do nothing
