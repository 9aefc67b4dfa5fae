-- After a restore, any refund that has no outcome may have been sent, and may have met a 500.
update refund
set version = version + :VERSIONS_SKIPPED, updated_at = now(), marked_at = now(), may_complete_late = true,
    round_began_at = coalesce(round_began_at, greatest(created_at, (select checked_through from heartbeat)))
where seq = any(:seqs::bigint[]) and (gateway_reference is null and status <> 'failed') is true
