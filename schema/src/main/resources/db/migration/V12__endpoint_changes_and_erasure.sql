alter table endpoint
    -- Rises whenever the client changes it. What became of a try that was claimed before that no longer counts.
    add column revision integer not null default 0,
    -- The revision since which its waiting deliveries have been made due.
    add column retried_revision integer not null default 0,
    add column url_changed_at timestamptz,
    -- Otherwise disabled_at is when it answered 410.
    add column disabled_by_client boolean not null default false,
    -- The secrets from before a rotation, each with the time until which it signs too.
    add column old_secrets json;

create index endpoint_changed on endpoint (seq) where retried_revision < revision;

create function wants(event_types event_type[], type event_type) returns boolean language sql immutable as $$
    select event_types is null or type = any(event_types)
$$;

-- A disabled endpoint now gets outbox rows too. The worker that claims one moves it to deferred_delivery.
create or replace function endpoints_for(account integer, wanted event_type) returns setof endpoint
    language sql stable as $$
    select * from endpoint where account_seq = account and secret is not null and wants(event_types, wanted)
$$;

-- An event that is sent once its endpoint is enabled again.
create table deferred_delivery (
    occurred_at  timestamptz not null,
    subject      bigint not null,
    version      integer not null,
    endpoint_seq integer not null,
    primary key (endpoint_seq, occurred_at, subject, version)
);

-- A replay that is under way. It reads the account's feed from a cursor up to the place of its own request.
create table replay (
    endpoint_seq integer primary key,
    events_from  timestamptz not null,
    place        bigint not null,
    subject      bigint not null default 0,
    version      integer not null default 0,
    last_place   bigint not null
);

-- Lets a replay find the deliveries that are still waiting.
create index outbox_by_event on outbox (event_subject, event_version, flow) where event_subject is not null;

-- A place in an account's feed before which every event is older than the moment. No index covers the events' times, so
-- it searches by halves. Places and times have the same order except within the length of a transaction, which the
-- minute allows for.
create function feed_place_before(account integer, moment timestamptz) returns bigint language plpgsql stable as $$
declare
    low bigint := 0;
    high bigint := (select place from event where account_seq = account order by place desc limit 1);
    middle bigint;
begin
    while low < high loop
        middle := low + (high - low + 1) / 2;
        if (select occurred_at from event where account_seq = account and place >= middle order by place limit 1)
                < moment - interval '1 minute' then
            low := middle;
        else
            high := middle - 1;
        end if;
    end loop;
    return low;
end
$$;

alter table payment
    add column erased_at timestamptz,
    add constraint erased_has_no_text
        check (erased_at is null or (description is null and metadata is null and gateway_options is null)) not valid;

alter table refund add column erased boolean not null default false;

-- Erasure empties old_metadata, and does not set it to null, which would say that the version replaced none.
create index event_with_old_text on event (subject) where old_metadata::text <> '{}';

-- The gateway's message can quote what it was sent. PostgreSQL will not read JSON with an escaped NUL.
create function without_message(failure json) returns json language sql immutable strict as $$
    select (replace(failure::text, '\u0000', '\u0020')::jsonb || '{"message": "The message was erased."}')::json
$$;

-- Whether a worker may yet send a refund to the gateway.
create function may_be_sent(status payment_status, gateway_reference text) returns boolean language sql immutable as $$
    select gateway_reference is null and status <> 'failed'
$$;

-- The latest request to erase a customer's payments. The status and the time are a cursor in payment_by_customer.
create table customer_erasure (
    requested_at timestamptz not null default now(),
    finished_at  timestamptz,
    created_at   timestamptz not null default 'epoch',
    status       payment_status not null default 'pending',
    account_seq  integer not null,
    customer     text collate "C" not null,
    primary key (account_seq, customer)
);

create index customer_erasure_unfinished on customer_erasure (account_seq, requested_at) where finished_at is null;
