package dev.payonce.core.restores;

import static dev.payonce.schema.generated.Tables.ACCOUNT;

import dev.payonce.core.Hashes;
import dev.payonce.core.Ids;
import dev.payonce.platform.db.Database;
import java.util.List;
import java.util.Optional;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * The id that tells this deployment's intents and refunds from those of another on the same gateway account. It follows
 * from the oldest account, so every backup arrives at the same one.
 */
public final class DeploymentId {
    private final Database database;
    private volatile @Nullable String id;

    public DeploymentId(Database database) {
        this.database = database;
    }

    /** Empty until there is an account. */
    public Optional<String> id() {
        return Optional.ofNullable(id).or(this::read);
    }

    /** Call it for each new incarnation, which may have another deployment's data. */
    public void forget() {
        id = null;
    }

    /** The account's id is hashed, because whoever knows it can compute the ids of its payments. */
    private Optional<String> read() {
        Optional<String> found = database.statement(sql -> sql.select(ACCOUNT.ID)
                        .from(ACCOUNT)
                        .orderBy(ACCOUNT.SEQ)
                        .limit(DSL.inline(1))
                        .fetchOptional(ACCOUNT.ID))
                .map(account ->
                        Ids.hex(Hashes.of(List.of(account, "deployment"))).substring(0, 16));
        id = found.orElse(null);
        return found;
    }
}
