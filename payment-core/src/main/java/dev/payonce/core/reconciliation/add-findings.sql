-- A finding that an operator has resolved is added as resolved.
insert into finding (reconciliation_seq, kind, payment_id, refund_id, gateway_reference, detail, resolved_at)
select :reconciliation::bigint, found.*, (
    select resolved_at from finding
    where kind = found.kind and gateway_reference = found.gateway_reference and resolved_at is not null
      and finding_facts(kind, detail) = finding_facts(found.kind, found.detail)
    limit 1)
from unnest(:kind::finding_kind[], :payment_id::text[], :refund_id::text[], :gateway_reference::text[], :detail::text[])
    found(kind, payment_id, refund_id, gateway_reference, detail)
on conflict do nothing
