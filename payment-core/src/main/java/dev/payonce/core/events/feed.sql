-- The events after a cursor. It returns only those of transactions that are older than every open one, so that no
-- event can later commit behind the cursor.
select subject, version from event
where account_seq = :account::int and (place, subject, version) > (:place::bigint, :subject::bigint, :version::int)
  and place < (select feed_shift() + pg_snapshot_xmin(pg_current_snapshot())::text::bigint)
order by place, subject, version limit :limit::int
