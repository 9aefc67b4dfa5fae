-- The order is that of the index outbox_waiting.
update outbox set priority = (select requested_priority(bulk) from payment where seq = outbox.id)
where id = any(array(
    select id from outbox
    where lane = 'payments' and state = 'waiting' and priority = :HELD and (select held_before()) is null
    order by flow, due_at limit :CHUNK for update skip locked))
