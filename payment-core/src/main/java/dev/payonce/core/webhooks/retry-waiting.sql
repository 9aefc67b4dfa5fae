-- Ends the waits of a chunk of an endpoint's deliveries, and gives them all their tries again. A delivery that has failed
-- has the priority of bulk work.
update outbox set due_at = now(), failures = 0
where id = any(array(
    select id from outbox
    where lane = 'webhooks' and state = 'waiting' and priority = :BULK and flow = :endpoint::int and due_at > now()
    order by due_at limit :CHUNK for update))
