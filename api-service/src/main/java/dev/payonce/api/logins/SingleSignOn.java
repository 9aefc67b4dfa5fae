package dev.payonce.api.logins;

import static java.util.Objects.requireNonNull;

import dev.payonce.core.operators.Operator;
import dev.payonce.core.operators.Operators;
import dev.payonce.platform.Settings;
import dev.payonce.platform.StartupException;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.security.oauth2.core.OAuth2AuthenticationException;
import org.springframework.stereotype.Component;

/** Admits the stored operator whose name is the e-mail address that the identity provider has verified. */
@Component
public final class SingleSignOn {
    private static final Logger log = LoggerFactory.getLogger(SingleSignOn.class);
    private static final String ISSUER = "PAYONCE_OIDC_ISSUER";
    private static final String CLIENT_ID = "PAYONCE_OIDC_CLIENT_ID";
    private static final String CLIENT_SECRET = "PAYONCE_OIDC_CLIENT_SECRET";

    /** Plain HTTP would let the network choose the provider's keys. */
    private static final Pattern ISSUER_URL =
            Pattern.compile("(https://[\\w.-]+|http://(localhost|127(\\.\\d+){3}|\\[::1]))(:\\d+)?(/[\\w./~%-]*)?");

    /** ASCII only. Unicode has other letters, such as the Kelvin sign, whose lower case would match another's address. */
    private static final Pattern EMAIL = Pattern.compile("[!-~]+@[!-~]+");

    /** Its message is for the person who tried to log in. */
    public static final class RefusedException extends RuntimeException {
        RefusedException(String message) {
            super(message, null, false, false);
        }
    }

    private final Operators operators;
    private final EnvironmentOperator environment;

    /** Null if single sign-on is off, so that its libraries are never loaded. */
    private final @Nullable IdentityProvider provider;

    SingleSignOn(Settings settings, Operators operators, EnvironmentOperator environment) {
        this.operators = operators;
        this.environment = environment;
        boolean off = Stream.of(ISSUER, CLIENT_ID, CLIENT_SECRET)
                .allMatch(name -> settings.text(name, "").isEmpty());
        this.provider = off
                ? null
                : new IdentityProvider(
                        issuer(settings), settings.required(CLIENT_ID), settings.required(CLIENT_SECRET));
    }

    /** Whether an operator of this name can use it. */
    public static boolean isEmail(String name) {
        return EMAIL.matcher(name).matches();
    }

    public boolean isOn() {
        return provider != null;
    }

    /** Where to send the browser. */
    public String loginUrl(SignOnAttempt attempt) {
        return ask(provider -> provider.loginUrl(attempt));
    }

    /** Takes the code that the provider has sent the browser back with. */
    public Operator finish(SignOnAttempt attempt, String code) {
        String email = ask(provider -> provider.verifiedEmail(attempt, code))
                .orElseThrow(() -> new RefusedException("The identity provider has not verified your e-mail address."));
        Optional<Operator.Stored> listed =
                isEmail(email) && !environment.hasName(email) ? operators.named(email) : Optional.empty();
        return listed.orElseThrow(
                () -> new RefusedException(email + " is not an operator here. An admin can add that address."));
    }

    private <T> T ask(Function<IdentityProvider, T> call) {
        try {
            return call.apply(requireNonNull(provider));
        } catch (RuntimeException e) {
            log.warn("Single sign-on failed: {}", describe(e));
            throw new RefusedException(
                    "The identity provider did not answer, or refused the login. Try again, or use a password.");
        }
    }

    /** Never the provider's own text, which may quote a token. */
    private static String describe(RuntimeException failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        String kind = cause instanceof IllegalStateException
                ? String.valueOf(cause.getMessage())
                : cause.getClass().getSimpleName();
        return failure instanceof OAuth2AuthenticationException refusal
                ? refusal.getError().getErrorCode() + " (" + kind + ")"
                : kind;
    }

    private static String issuer(Settings settings) {
        String issuer = settings.required(ISSUER);
        if (!ISSUER_URL.matcher(issuer).matches()) {
            throw new StartupException(ISSUER + " must be an https URL with no query. Only loopback may use http.");
        }
        return issuer;
    }
}
