package dev.payonce.api.logins;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PasswordsTest {
    @AutoClose
    private final Passwords passwords = new Passwords();

    @Test
    void allOfAPasswordCountsButNotHowItWasTyped() {
        String longest = "\u00e9".repeat(36);
        String hash = passwords.hash(longest).orElseThrow();

        assertThat(hash).startsWith("{bcrypt}$2a$10$");
        assertThat(passwords.matches(" " + "e\u0301".repeat(36) + "\n", hash)).contains(true);
        assertThat(passwords.matches(longest + "x", hash)).contains(false);
        assertThat(Passwords.objection(longest + "x")).contains("must be at most 72 bytes in UTF-8");
    }

    @Test
    void noPasswordMatchesAnOperatorWhoHasNone() {
        assertThat(passwords.matches("no password matches", null)).contains(false);
        assertThat(passwords.matches("", null)).contains(false);
    }
}
