-- Whatever was in flight or waits for a status check is due now. The cast keeps the planner on the primary key.
update outbox set state = 'waiting', lease = null,
    priority = case when id = any(:held::bigint[]) then :HELD else priority end,
    due_at = case when state = 'waiting' and priority > :STATUS_CHECK then due_at else now() end
where id = any(:ids::bigint[]) and lane::text = 'payments'
