-- Moves a chunk of the outcomes into their batches' totals, and returns how many it moved.
-- Totals are written in key order, so that two workers cannot deadlock.
with taken as (
    delete from batch_outcome where ctid = any(array(
        select ctid from batch_outcome where ended_at < now() - :RECENT
        order by ended_at limit :CHUNK for update skip locked))
    returning *),
added as (
    insert into batch_total as total (account_seq, batch, status, currency, failure_code, payments, amount)
    select account_seq, batch, status, currency, failure_code, count(*), sum(amount) from taken
    group by 1, 2, 3, 4, 5 order by 1, 2, 3, 4, 5
    on conflict (account_seq, batch, status, currency, failure_code) do update
    set (payments, amount) = (total.payments + excluded.payments, total.amount + excluded.amount))
select count(*) from taken
