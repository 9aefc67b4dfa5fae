package dev.payonce.core.payments.store;

import dev.payonce.platform.db.SqlFile;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;

/** Erases the personal text of payments. Each method is part of a transaction that has locked them. */
public final class PaymentText {
    private static final int VERSIONS_PER_COMMIT = 500;

    private static final SqlFile<Void> ERASE = SqlFile.load(PaymentText.class, "erase.sql", Void.class);
    private static final SqlFile<Void> ERASE_OLD_METADATA =
            SqlFile.load(PaymentText.class, "erase-old-metadata.sql", Void.class, Map.of("CHUNK", VERSIONS_PER_COMMIT));

    private PaymentText() {}

    /** Returns whether there may be more. */
    public static boolean eraseSomeOldMetadata(DSLContext sql, List<Long> seqs) {
        return ERASE_OLD_METADATA.with("seqs", seqs).execute(sql) == VERSIONS_PER_COMMIT;
    }

    public static void erase(DSLContext sql, List<Long> seqs) {
        ERASE.with("seqs", seqs).execute(sql);
    }
}
