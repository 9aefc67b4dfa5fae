-- For each submission that was neither inserted nor a replay, in order: what stands in its way.
select exists (select from lost_intent where id = given.id and (amount, currency) <> (given.amount, given.currency))
        as lost_intent_differs,
    (select id from payment
     where account_seq = given.account_seq and unique_key = given.unique_key collate "C" and status not in (:UNPAID))
        as unique_key_owner
from unnest(:id::uuid[], :account_seq::int[], :unique_key::text[], :amount::bigint[], :currency::text[])
    given(id, account_seq, unique_key, amount, currency)
