-- The limit keeps each a lookup by key, whatever the planner makes of the table's size.
select newer.* from unnest(:seq::bigint[], :version::int[]) seen(seq, version),
    lateral (select :COLUMNS from refund where seq = seen.seq and version > seen.version limit 1) newer
