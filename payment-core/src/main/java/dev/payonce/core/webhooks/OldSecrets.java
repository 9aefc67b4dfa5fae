package dev.payonce.core.webhooks;

import dev.payonce.core.JsonColumns;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jooq.JSON;
import org.jspecify.annotations.Nullable;

/** The secrets that an endpoint had before its rotations, and that still sign. */
record OldSecrets(List<Entry> entries) {
    record Entry(String secret, Instant expiresAt) {
        @Override
        public String toString() {
            return "a secret until " + expiresAt;
        }
    }

    static OldSecrets at(Instant now, @Nullable JSON stored) {
        Entry[] all = JsonColumns.read(stored, Entry[].class);
        return unexpired(all == null ? Stream.empty() : Stream.of(all), now);
    }

    /**
     * After a rotation. Every earlier secret goes on signing, since the receiver may never have learned the later ones,
     * but none for longer than it was going to, nor after {@code until}.
     */
    OldSecrets rotated(String from, String to, Instant now, Instant until) {
        return unexpired(
                Stream.concat(entries.stream(), Stream.of(new Entry(from, until)))
                        .filter(each -> !each.secret.equals(to))
                        .map(each -> new Entry(each.secret, Collections.min(List.of(each.expiresAt, until)))),
                now);
    }

    /** When the oldest, which is also the first to end, stops signing. */
    Optional<Instant> firstExpiry() {
        return entries.stream().map(Entry::expiresAt).findFirst();
    }

    @Nullable
    JSON stored() {
        return JsonColumns.json(entries.isEmpty() ? null : entries);
    }

    private static OldSecrets unexpired(Stream<Entry> entries, Instant now) {
        return new OldSecrets(
                entries.filter(each -> each.expiresAt.isAfter(now)).toList());
    }
}
