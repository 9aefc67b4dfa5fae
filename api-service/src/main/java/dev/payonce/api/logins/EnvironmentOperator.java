package dev.payonce.api.logins;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.core.Hashes;
import dev.payonce.core.operators.Operator;
import dev.payonce.core.operators.OperatorNames;
import dev.payonce.platform.Settings;
import dev.payonce.platform.StartupException;
import java.security.MessageDigest;
import java.util.Base64;
import org.springframework.stereotype.Component;

/** The admin whose name and password are in the API's variables. */
@Component
public final class EnvironmentOperator {
    /** It also keys the hashes of sessions. */
    private static final int MIN_PASSWORD_LENGTH = 16;

    private final Operator.FromEnvironment operator;
    private final byte[] expected;

    EnvironmentOperator(Settings settings) {
        this.operator = new Operator.FromEnvironment(settings.required("PAYONCE_ADMIN_USER"));
        String password = settings.required("PAYONCE_ADMIN_PASSWORD");
        if (password.length() < MIN_PASSWORD_LENGTH) {
            throw new StartupException(
                    "PAYONCE_ADMIN_PASSWORD must have at least " + MIN_PASSWORD_LENGTH + " characters.");
        }
        this.expected = hashWithName(password);
    }

    public Operator.FromEnvironment operator() {
        return operator;
    }

    public boolean hasName(String typed) {
        return OperatorNames.fold(typed).equals(OperatorNames.fold(operator.name()));
    }

    /** Keyed by the credentials, so a new password ends every operator's sessions. */
    public byte[] hashOfSession(String token) {
        return Hashes.hmac(expected, "session ", token.getBytes(UTF_8));
    }

    boolean hasPassword(String typed) {
        return MessageDigest.isEqual(expected, hashWithName(typed.strip()));
    }

    private byte[] hashWithName(String password) {
        return Hashes.sha256(Base64.getEncoder().encodeToString((operator.name() + ":" + password).getBytes(UTF_8)));
    }
}
