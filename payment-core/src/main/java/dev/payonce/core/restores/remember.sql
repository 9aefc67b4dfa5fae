-- Of several intents for one payment, the first of the highest stage is kept.
insert into lost_intent as kept (id, intent, amount, currency, stage)
select distinct on (id) *
from unnest(:id::uuid[], :intent::text[], :amount::bigint[], :currency::text[], :stage::intent_stage[])
    lost(id, intent, amount, currency, stage)
order by id, stage desc
on conflict (id) do update
set (intent, amount, currency, stage, offered) = (excluded.intent, excluded.amount, excluded.currency, excluded.stage, false)
where excluded.stage > kept.stage
