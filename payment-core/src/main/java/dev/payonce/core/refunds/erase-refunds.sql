-- The version stays, since it fences the writes of a worker that may be sending the refund.
update refund set erased = true, failure = without_message(failure),
    reason = case when seq = any(:with_gateway_reason::bigint[]) and may_be_sent(status, gateway_reference) then reason end
where seq = any(:seqs::bigint[])
