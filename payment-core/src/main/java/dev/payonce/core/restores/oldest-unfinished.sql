-- One index lookup for each account and status.
select oldest from account, unnest(array[:BEFORE_CONFIRM]::payment_status[]) wanted, lateral (
    select created_at as oldest from payment where account_seq = account.seq and status = wanted order by 1 limit 1) first
order by oldest limit 1
