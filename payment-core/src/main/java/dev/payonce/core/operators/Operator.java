package dev.payonce.core.operators;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A person or a script that may use the console and the admin API. */
public sealed interface Operator {
    String name();

    Role role();

    /** The one whose name and password are in the API's variables. It cannot be changed or removed, so an admin always remains. */
    record FromEnvironment(String name) implements Operator {
        @Override
        public Role role() {
            return Role.ADMIN;
        }
    }

    /** One that an admin has added. Their sessions last only while {@code loginId} stays the same. */
    record Stored(
            @JsonIgnore int seq,
            String id,
            String name,
            Role role,
            boolean hasPassword,
            Instant createdAt,
            @JsonIgnore @Nullable String passwordHash,
            @JsonIgnore UUID loginId)
            implements Operator {
        /** Leaves out the password's hash. */
        @Override
        public String toString() {
            return id;
        }
    }
}
