package dev.payonce.audit;

import dev.payonce.rig.Client;
import dev.payonce.rig.Client.Told;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * All that one account's clients were told.
 *
 * @param client reads the account for the audit
 * @param circumstances by payment id
 */
public record ClientRecord(
        Client client,
        List<Told> told,
        Map<String, Set<String>> refundIdsByKey,
        Function<String, Circumstances> circumstances) {
    static ClientRecord of(Client client) {
        return new ClientRecord(client, client.told(), client.refundIdsByKey(), _ -> Circumstances.NONE);
    }
}
