-- The latest tries to deliver some events. The substring is the expression of the index delivery_by_event.
select (select url from endpoint where seq = endpoint_seq), event_type::text, attempt, error,
    status_code, duration_ms, tried_at, next_try_at
from unnest(:event_ids::text[]) wanted, lateral (
    select * from delivery
    where substr(event_id, 37, 8) collate "C" = substr(wanted, 37, 8) and event_id = wanted offset 0) tries
order by tried_at desc limit :MAX_ENTRIES
