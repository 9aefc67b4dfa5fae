-- A reconciliation that fails leaves these rows behind.
delete from awaited where ctid = any(array(
    select ctid from awaited where reconciliation_seq = (
        select seq from reconciliation where seq = (select min(reconciliation_seq) from awaited) and status <> 'running')
    limit :CHUNK))
