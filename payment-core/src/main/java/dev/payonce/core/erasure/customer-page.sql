-- A customer's payments after a cursor. Those that were accepted in one statement share their time, and so one page.
select seq, status, created_at from payment
where account_seq = :account::int and customer = :customer::text collate "C"
  and (status, created_at) > (:status::payment_status, :created_at::timestamptz)
order by status, created_at fetch first :PAGE rows with ties
