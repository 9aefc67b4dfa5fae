create table account (
  seq        integer generated always as identity primary key,
  -- Random, because payment ids are hashed from it.
  id         text not null unique default 'acct_' || replace(gen_random_uuid()::text, '-', ''),
  name       text not null,
  created_at timestamptz not null default now()
);

create table api_key (
  seq         integer generated always as identity primary key,
  id          text not null unique default 'key_' || replace(gen_random_uuid()::text, '-', ''),
  account_seq integer not null references account,
  -- SHA-256 of the key's UTF-8 bytes. A key is 256 random bits, so a slow hash would add nothing.
  secret_hash bytea not null unique,
  created_at  timestamptz not null default now(),
  revoked_at  timestamptz
);

create index api_key_by_account on api_key (account_seq, seq);
