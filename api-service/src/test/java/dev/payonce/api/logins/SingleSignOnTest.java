package dev.payonce.api.logins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.platform.Settings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SingleSignOnTest {
    @ParameterizedTest
    @CsvSource({
        "'', client, secret, Set PAYONCE_OIDC_ISSUER",
        "https://localhost, '', secret, Set PAYONCE_OIDC_CLIENT_ID",
        "https://localhost, client, '', Set PAYONCE_OIDC_CLIENT_SECRET",
        "http://localhost.invalid, client, secret, PAYONCE_OIDC_ISSUER must be an https URL"
    })
    void incompleteOrUnsafeSettingsStopTheStart(String issuer, String id, String secret, String message) {
        var settings = new Settings(Map.of(
                "PAYONCE_OIDC_ISSUER", issuer, "PAYONCE_OIDC_CLIENT_ID", id, "PAYONCE_OIDC_CLIENT_SECRET", secret));

        assertThatThrownBy(() -> new SingleSignOn(settings, null, null)).hasMessageStartingWith(message);
    }

    @Test
    void onlyTheBrowserThatBeganAnAttemptResumesIt() {
        SignOnAttempt attempt = SignOnAttempt.begin("secret", "/console/payments?q=a.b", "/callback");
        SignOnAttempt inOtherTab = SignOnAttempt.begin("secret", "/console/payments?q=a.b", "/callback");

        assertThat(SignOnAttempt.resume("secret", attempt.state(), "/callback")).contains(attempt);
        assertThat(attempt.nextPage()).isEqualTo("/console/payments?q=a.b");
        assertThat(SignOnAttempt.resume("other", attempt.state(), "/callback")).isEmpty();
        assertThat(SignOnAttempt.resume("secret", "x" + attempt.state(), "/callback"))
                .isEmpty();
        assertThat(List.of(attempt.nonce(), attempt.codeVerifier(), inOtherTab.nonce(), inOtherTab.codeVerifier()))
                .doesNotHaveDuplicates()
                .noneMatch(attempt.state()::contains);
    }

    /** In lower case, the Kelvin sign is the letter k. */
    @Test
    void anAddressThatOnlyLooksLikeAnOperatorsIsNone() {
        assertThat(SingleSignOn.isEmail("desk@example.com")).isTrue();
        assertThat(List.of("des\u212A@example.com", "de\u200Bsk@example.com", "desk"))
                .noneMatch(SingleSignOn::isEmail);
    }
}
