update finding set resolved_at = now()
where seq = any(array(
        select same.seq from finding given, lateral (
            select seq, detail, resolved_at from finding
            where kind = given.kind and gateway_reference = given.gateway_reference offset 0) same
        where given.seq = :seq::bigint and (given.resolved_at is null) is true and same.resolved_at is null
          and finding_facts(given.kind, same.detail) = finding_facts(given.kind, given.detail)))
