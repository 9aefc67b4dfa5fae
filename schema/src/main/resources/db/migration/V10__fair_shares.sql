-- Tries in a row that went wrong, of any event.
alter table endpoint add column failed_tries bigint not null default 0;

-- The two tables below are rewritten all the time and matter only for seconds, so they are not logged.

-- The slots of the workers that are running, which the relay shares out among accounts.
create unlogged table worker_slots (
    lane       lane_name not null,
    worker     uuid not null,
    slots      integer not null,
    expires_at timestamptz not null,
    primary key (lane, worker)
);

-- When any worker may next make each kind of call to the gateway.
create unlogged table call_schedule (
    operation text primary key,
    next_at   timestamptz not null
);
