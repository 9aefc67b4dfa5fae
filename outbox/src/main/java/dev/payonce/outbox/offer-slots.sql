with forgotten as (
    delete from worker_slots where lane = :lane::lane_name and expires_at < now() - :LEASE and worker <> :worker::uuid)
insert into worker_slots (lane, worker, slots, expires_at)
values (:lane::lane_name, :worker::uuid, :slots::int, now() + :LEASE)
on conflict (lane, worker) do update set slots = excluded.slots, expires_at = excluded.expires_at
