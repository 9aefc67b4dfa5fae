-- Checks the oldest event of each account to find one with work, so an idle pass costs one lookup for each.
-- It stores the last deleted event, so that the feed can refuse a cursor that would miss it.
with deleted as (
    delete from event where ctid = any(array(
        select ctid from (
            select ctid, occurred_at from event where account_seq = (
                select seq from account where now() - :DAYS * interval '1 day' > (
                    select occurred_at from event where account_seq = account.seq order by place, subject, version limit 1)
                limit 1)
            order by place, subject, version limit :CHUNK) oldest
        where occurred_at < now() - :DAYS * interval '1 day'))
    returning account_seq, place, subject, version),
stored as (
    insert into feed_start select * from deleted order by place desc, subject desc, version desc limit 1
    on conflict (account_seq) do update set (place, subject, version) = (excluded.place, excluded.subject, excluded.version)
    where (feed_start.place, feed_start.subject, feed_start.version) < (excluded.place, excluded.subject, excluded.version))
select count(*) from deleted
