package dev.payonce.core.requests;

import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.payments.Refusal;
import dev.payonce.core.refunds.RefundId;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/**
 * Chooses the spelling from which an idempotency key's id is derived: the first that is in use, or else the plain one.
 * New keys are stored only in their plain spelling, so no concurrent request can change the choice.
 */
public record KeySpellings(Payments payments) {
    public String ofPayment(Caller caller, IdempotencyKey key) {
        return ofPayments(caller, List.of(key)).getFirst();
    }

    List<String> ofPayments(Caller caller, List<IdempotencyKey> keys) {
        return choose(keys, spelling -> PaymentId.of(caller, spelling).hash());
    }

    public String ofRefund(Caller caller, IdempotencyKey key) {
        return choose(List.of(key), spelling -> RefundId.of(caller, spelling).hash())
                .getFirst();
    }

    /** Runs no query if each key has only its plain spelling. */
    private List<String> choose(List<IdempotencyKey> keys, Function<String, UUID> idOf) {
        // Read before the lookup. If a restore check ends between the two, the lookup sees the lost ids that it found.
        boolean mayBeLost =
                keys.stream().anyMatch(KeySpellings::hadAnotherId) && !payments.knowsAllIdsFromBeforeMigration();
        List<UUID> candidates = keys.stream()
                .filter(key -> !key.isPlain())
                .flatMap(key -> key.spellings().stream())
                .map(idOf)
                .toList();
        Set<UUID> used = candidates.isEmpty() ? Set.of() : payments.usedIds(candidates);
        return keys.stream()
                .map(key -> key.spellings().stream()
                        .filter(spelling -> !key.isPlain() && used.contains(idOf.apply(spelling)))
                        .findFirst()
                        .orElseGet(() -> plainUnlessLost(key, mayBeLost)))
                .toList();
    }

    /** If a restore has lost the key's payment, the plain spelling would give a new id, and so a second charge. */
    private static String plainUnlessLost(IdempotencyKey key, boolean mayBeLost) {
        if (mayBeLost && hadAnotherId(key)) {
            throw new Refusal(
                    Refusal.Kind.CHECKING,
                    "A new key with white space around it must wait until the database has been checked for lost commits.");
        }
        return key.plain();
    }

    private static boolean hadAnotherId(IdempotencyKey key) {
        return !key.spellings().getFirst().equals(key.plain());
    }
}
