-- The gateway options go only with the create, and the gateway refuses a key that it has seen with other parameters. So
-- a payment without an intent gets a new create key, which can at worst leave an intent that nobody confirms. Its lease
-- ends too, or a worker that has read the options could still store the intent that carries them.
with altered as (
    update payment set version = version + 1, updated_at = now(), erased_at = now(),
        description = null, metadata = null, gateway_options = null, failure = without_message(failure),
        create_round = create_round + (gateway_reference is null)::int
    where seq = any(:seqs::bigint[])
    returning *),
events as (
    insert into event select (payment_event(altered.*, 'payment.updated', (select transaction_number()))).* from altered)
update outbox set state = 'waiting', lease = null, due_at = case when state = 'waiting' then due_at else now() end
where id = any(array(select seq from altered where gateway_reference is null))
