-- Records the tries whose leases are still valid, and finishes or postpones their outbox rows, as write-charges.sql does.
with change as (
    select unnest(:id::bigint[]) as id, unnest(:token::bigint[]) as token, unnest(:finishes::boolean[]) as finishes,
        unnest(:after::interval[]) as after, unnest(:error::text[]) as error, unnest(:priority::smallint[]) as priority,
        unnest(:endpoint_seq::int[]) as endpoint_seq, unnest(:tried_revision::int[]) as tried_revision,
        unnest(:attempt::int[]) as attempt, unnest(:event_id::text[]) as event_id,
        unnest(:event_type::event_type[]) as event_type, unnest(:duration_ms::int[]) as duration_ms,
        unnest(:status_code::int[]) as status_code, unnest(:problem::text[]) as problem, unnest(:disables::boolean[]) as disables),
-- A failure says nothing about an endpoint that has been changed since the claim, so that delivery starts over at once.
granted as materialized (
    select change.*,
        problem is not null and tried_revision <> (select revision from endpoint where seq = endpoint_seq) as starts_over
    from change, lateral (select lease from outbox where id = change.id for update :SKIP_LOCKED_IN_GROUP) work
    where work.lease = change.token),
finished as (delete from outbox where id = any(array(select id from granted where finishes and not starts_over))),
postponed as (
    update outbox set state = 'waiting', lease = null, (due_at, priority, last_error, failures) =
        (select case when starts_over then now() else now() + after end, coalesce(priority, :BULK), error,
                case when starts_over then 0 else failures_after(failures, error) end
         from granted where granted.id = outbox.id)
    where id = any(array(select id from granted where after is not null or starts_over))),
recorded as (
    insert into delivery (endpoint_seq, attempt, event_id, event_type, duration_ms, status_code, error, next_try_at)
    select endpoint_seq, attempt, event_id, event_type, duration_ms, status_code, problem,
        case when starts_over then now() when not disables then now() + after end
    from granted),
-- This compares the revision again, since it sees even a change whose commit it had to wait for.
counted as (
    update endpoint set (failed_tries, failing_since, disabled_at) = (
        select case when bool_or(problem is null) then 0 else failed_tries + count(*) end,
               case when failed_tries = 0 then now() else failing_since end,
               coalesce(disabled_at, case when bool_or(disables) then now() end)
        from granted where endpoint_seq = endpoint.seq and tried_revision = endpoint.revision)
    where seq = any(array(select endpoint_seq from granted))
      and (failed_tries > 0 or seq in (select endpoint_seq from granted where problem is not null)))
select id, token, 'granted' as verdict from granted
