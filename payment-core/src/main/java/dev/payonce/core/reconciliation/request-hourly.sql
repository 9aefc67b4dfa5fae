-- It starts where the last finished one ended, and ends five minutes ago in case the gateway's clock is behind.
-- Listing every status lets the index reconciliation_hourly serve the last condition.
with created as (
    insert into reconciliation (range_from, range_to, repair, hourly)
    select coalesce((select range_to from reconciliation where hourly and status = 'finished' order by created_at desc limit 1),
                    began - interval '5 minutes'),
           now() - interval '5 minutes', false, true
    from (select created_at as began from account order by seq limit 1) first_account
    where began <= now() - interval '1 hour' and not exists (
        select from reconciliation
        where hourly and status = any(enum_range(null::reconciliation_status)) and created_at > now() - interval '1 hour')
    on conflict do nothing returning seq)
insert into outbox (id, kind, flow, priority) select seq, 'reconciliation', 0, :STATUS_CHECK from created returning id
