-- It takes the clock's time, which unlike now() is later than the wait for the marks in flight.
insert into batch_cancel (account_seq, batch, canceled_at)
values (:account::int, :batch::text, clock_timestamp())
on conflict (account_seq, batch) do update set canceled_at = excluded.canceled_at, swept = false
returning account_seq, batch, canceled_at, swept
