with checked as (
    update lane set checked_incarnation = incarnation()
    where name = 'payments' and incarnation() = :incarnation::text and not is_checked()
    returning name),
-- Every lease ends, since a restore can bring back a token that had been replaced.
ended as (
    update outbox set lease = null, due_at = case when state = 'leased' then now() else due_at end
    where lane = 'payments' and state in ('queued', 'leased') and exists (table checked))
select name from checked
