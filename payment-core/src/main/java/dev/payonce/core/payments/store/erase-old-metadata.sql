-- Empties a chunk of the metadata that these payments once had. The condition is that of the index event_with_old_text.
update event set old_metadata = '{}'
where ctid = any(array(
    select ctid from event where subject = any(:seqs::bigint[]) and old_metadata::text <> '{}' limit :CHUNK))
