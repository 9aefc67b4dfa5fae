-- A replay that is under way goes back far enough to cover both, and never skips what it had left to do.
insert into replay (endpoint_seq, events_from, place, last_place)
values (:endpoint::int, :from::timestamptz, feed_place_before(:account::int, :from::timestamptz), transaction_number())
on conflict (endpoint_seq) do update
set events_from = least(replay.events_from, excluded.events_from), place = least(replay.place, excluded.place),
    subject = 0, version = 0, last_place = excluded.last_place
