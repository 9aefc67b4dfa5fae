select status, currency, failure_code, sum(payments)::bigint as payments, sum(amount)::bigint as amount
from batch_parts(:account::int, :batch::text, array[:UNFINISHED]::payment_status[])
group by 1, 2, 3
