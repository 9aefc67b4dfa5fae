-- No index covers the time, so this takes the first chunk by seq.
delete from failed_try where seq = any(array(
    select seq from (select seq, tried_at from failed_try order by seq limit :CHUNK) oldest where tried_at < now() - :DAYS * interval '1 day'))
