-- Events by key and in the keys' order, each with its payment or refund and the metadata that it then had. It is one
-- statement, so that they all come from one snapshot. "limit 1" keeps each subquery a lookup by key.
select * from (
    select :EVENT_COLUMNS, :PAYMENT_COLUMNS, :REFUND_COLUMNS, later.old_metadata as metadata_then, key.number,
        sum(octet_length(concat(payment.description, payment.metadata, payment.gateway_options, later.old_metadata)))
            over (order by key.number) as bytes_so_far
    from unnest(:subject::bigint[], :version::int[]) with ordinality key(subject, version, number)
    cross join lateral (select * from event where subject = key.subject and version = key.version limit 1) event
    left join lateral (select * from payment where seq = event.subject limit 1) payment on true
    left join lateral (select * from refund where seq = event.subject limit 1) refund on true
    left join lateral (
        select old_metadata from event newer
        where subject = event.subject and version > event.version and old_metadata is not null
        order by version limit 1) later on true) measured
where bytes_so_far <= :max_bytes::int order by number
