-- The latest tries to deliver some events. The substring is the expression of the index delivery_by_event.
select (select case when tried_at - duration_ms * interval '1 millisecond' < url_changed_at then 'An earlier URL of ' || id else url end
        from endpoint where seq = endpoint_seq) as url,
    event_type::text, attempt, error, status_code, duration_ms, tried_at, next_try_at
from unnest(:event_ids::text[]) wanted, lateral (
    select * from delivery
    where substr(event_id, 37, 8) collate "C" = substr(wanted, 37, 8) and event_id = wanted offset 0) tries
order by tried_at desc limit :MAX_ENTRIES
