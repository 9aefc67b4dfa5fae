-- A service may run on this schema only if it was built for this version or a later one.
create table compatibility (oldest_schema_version integer primary key);

insert into compatibility values (9);

-- Services that were built for schema 6 do not look at that table. Without these two names they can neither get a
-- send permission nor write an event, and so can change no payment.
drop function pass_gate;
alter table feed rename column shift to xid_shift;

-- Amounts become 64 bits. One statement for each table, so that each is rewritten once.
alter table payment
    drop column amount_refundable,
    drop constraint payment_amount_check,
    alter column amount type bigint,
    alter column amount_to_capture type bigint,
    alter column amount_captured type bigint,
    alter column amount_reserved type bigint,
    alter column amount_outside type bigint,
    alter column amount_refunded type bigint,
    add constraint payment_amount_check check (amount between 1 and 999999999999),
    add column amount_refundable bigint not null
        generated always as (greatest(0, amount_captured - amount_reserved - amount_outside)) stored;

alter table refund
    drop constraint refund_amount_check,
    alter column amount type bigint,
    add constraint refund_amount_check check (amount between 1 and 999999999999);

alter table event
    alter column amount_refunded type bigint,
    alter column amount_refundable type bigint;

alter table batch_outcome alter column amount type bigint;

-- A rewrite drops the planner's statistics.
analyze payment, refund, event, batch_outcome;
