-- An incarnation is one uninterrupted life of the data. Every way of losing commits begins a new one: a copy of the
-- files, a point-in-time recovery, a promoted replica, a dump. So does an ordinary restart.
create function incarnation() returns text language plpgsql stable as $$
begin
    return concat_ws(' ', extract(epoch from pg_postmaster_start_time()),
                     (select oid from pg_database where datname = current_database()), pg_relation_filenode('payment'));
end
$$;

-- The server, its timeline and the table's file. An ordinary restart changes none of them.
create function data_location() returns text language sql as $$
    select concat_ws(' ', system_identifier, left(pg_walfile_name(pg_current_wal_lsn()), 8), pg_relation_filenode('payment'))
    from pg_control_system()
$$;

-- The incarnation that a worker last checked against the gateway. Data that was there before this migration may come
-- from a backup, and starts unchecked.
alter table lane add column checked_incarnation text;

update lane set checked_incarnation = incarnation() where name = 'payments' and not exists (select from account);

create function is_checked() returns boolean language plpgsql as $$
begin
    return exists (select from lane where name = 'payments' and checked_incarnation = incarnation());
end
$$;

-- A table of its own, because every write of a mark reads the lane's row, which should therefore have few old versions.
create table heartbeat (
    lane            lane_name primary key,
    -- Advances only in a checked incarnation, so whatever has been lost was committed after it.
    checked_through timestamptz not null,
    -- The data_location() of the last heartbeat. Null where a migration has rewritten the table.
    location        text,
    -- The worker that is checking, and when it last said so.
    checker         text,
    checker_seen_at timestamptz
) with (fillfactor = 10);

insert into heartbeat (lane, checked_through)
select 'payments', coalesce(greatest((select max(updated_at) from payment), (select max(updated_at) from refund)),
                            (select max(created_at) from account), now());

alter table feed add column incarnation text, add column began_at timestamptz;

-- Transaction ids can go back in a new incarnation. Its first caller therefore raises the shift to the clock's
-- microseconds, which pass faster than transactions do, and the others wait for that commit.
create function feed_shift() returns bigint language plpgsql as $$
declare
    shift bigint := (select xid_shift from feed where incarnation = incarnation());
begin
    if shift is null then
        update feed
        set xid_shift = greatest(xid_shift, extract(epoch from clock_timestamp()) * 1e6 - pg_current_xact_id()::text::bigint),
            incarnation = incarnation(), began_at = now()
        where incarnation is distinct from incarnation();
        shift := (select xid_shift from feed);
    end if;
    return shift;
end
$$;

-- Higher than that of any transaction of an earlier incarnation. It is an event's place and a lease's token.
create function transaction_number() returns bigint language sql as $$
    select feed_shift() + pg_current_xact_id()::text::bigint
$$;

create type restore_status as enum ('repairing', 'held', 'released');

-- A loss of commits that a worker has noticed.
create table restore (
    seq             bigint generated always as identity primary key,
    id              text not null unique default 'rst_' || replace(gen_random_uuid()::text, '-', ''),
    status          restore_status not null default 'repairing',
    detected_at     timestamptz not null default now(),
    lost_from       timestamptz not null,
    -- The cancel of a payment that was accepted before this may have been lost.
    accepted_before timestamptz not null,
    reason          text not null,
    adopted         bigint not null default 0,
    held            bigint not null default 0,
    released_at     timestamptz
);

create unique index restore_one_repairing on restore (status) where status = 'repairing';

-- No payment that was accepted before this is confirmed. Null unless a restore waits to be released.
create function held_before() returns timestamptz language plpgsql as $$
begin
    return (select accepted_before from (select * from restore order by seq desc limit 1) newest where status <> 'released');
end
$$;

-- Rows of priority 3 wait for that release, and are never published.
alter table outbox
    drop constraint outbox_priority_check,
    add constraint outbox_priority_check check (priority between 0 and 3);

-- Of several intents that carry one payment's id, the payment adopts the one whose stage is latest in this list.
create type intent_stage as enum ('unconfirmed', 'ended', 'takes_money');

alter table lost_intent
    add column stage intent_stage not null default 'ended',
    -- Whether a payment that already existed has had its chance to adopt it.
    add column offered boolean not null default false;

create index lost_intent_to_offer on lost_intent (id) where not offered;

-- A write that lets money move calls this, and so shares the lock until it commits. A function reads with a snapshot
-- of its own, taken after the wait, so it sees the pause that it waited for. Returns the most urgent priority that is
-- paused: every one, in an incarnation that has not been checked.
create function pass_gate(built_for_schema integer) returns integer language plpgsql as $$
begin
    perform pg_advisory_xact_lock_shared(hashtext('payonce gate'));
    if exists (select from compatibility where oldest_schema_version > built_for_schema) then
        raise 'This service is too old for the schema. Run the release that migrated it.';
    end if;
    return (select case when checked_incarnation = incarnation() then paused_from else 0 end
            from lane where name = 'payments');
end
$$;
