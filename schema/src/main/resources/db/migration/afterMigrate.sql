-- Prepares the role that the services connect as. Its settings live here because a connection that sends SET
-- cannot be shared by a pooler.
do $$
declare
  service text := coalesce(nullif('${serviceRole}', ''), current_user);
  setting text;
begin
  execute format('grant select, insert, update on account, api_key, lane, bucket, outbox, shedlock, payment, '
    || 'lost_intent, batch_cancel, refund, event, feed_start, endpoint, delivery, reconciliation, awaited, '
    || 'finding, batch_outcome, batch_total, restore, gateway_problem to %I', service);
  execute format('grant delete on outbox, event, delivery, awaited, batch_outcome, gateway_problem to %I', service);
  execute format('grant select, insert, update, delete on worker_slots, call_schedule to %I', service);
  execute format('grant select, insert, delete on failed_try, operator_session to %I', service);
  execute format('grant select, insert, update, delete on operator, wrong_password, known_address to %I', service);
  execute format('grant select, insert, update, delete on sent_form to %I', service);
  execute format('grant select, insert, update (result) on audit to %I', service);
  execute format('grant select, update on feed, heartbeat to %I', service);
  execute format('grant select, insert, update, delete on deferred_delivery, replay to %I', service);
  execute format('grant select, insert, update on customer_erasure to %I', service);
  execute format('grant select on flyway_schema_history, compatibility to %I', service);
  execute format('grant usage on sequence subject_seq to %I', service);

  foreach setting in array array[
    -- An acknowledged payment is on disk, whatever the server's default.
    'synchronous_commit = on',
    'default_transaction_isolation = ''read committed''',
    -- A frozen process cannot keep its locks, and nobody waits long for a lock.
    'idle_in_transaction_session_timeout = ''5s''',
    'lock_timeout = ''2s''',
    'statement_timeout = ''5s''',
    -- The outbox goes from empty to huge faster than statistics follow, so plans are made once and from
    -- indexes. Only a plain index scan marks dead entries for the next scan to skip.
    'plan_cache_mode = force_generic_plan',
    'enable_seqscan = off',
    'enable_bitmapscan = off',
    'jit = off'
  ] loop
    execute format('alter role %I in database %I set %s', service, current_database(), setting);
  end loop;
end
$$;
