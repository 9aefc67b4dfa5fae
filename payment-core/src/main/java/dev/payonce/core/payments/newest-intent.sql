-- Reads only the ten newest payments of each account and status, since a backlog of any length may have no intents.
select gateway_reference
from account, unnest(array[:WITH_INTENT]::payment_status[]) wanted, lateral (
    select gateway_reference, created_at, seq from payment
    where account_seq = account.seq and status = wanted
      and created_at > coalesce((select key_accepted_at from lane where name = 'payments'), '-infinity')
    order by created_at desc limit 10) newest
where gateway_reference is not null
order by newest.created_at desc, newest.seq desc limit 1
