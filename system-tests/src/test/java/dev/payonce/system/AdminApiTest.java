package dev.payonce.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.dev.parts.Programs;
import dev.payonce.dev.process.Child;
import dev.payonce.dev.process.Ports;
import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Http;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Node;
import dev.payonce.rig.Slow;
import dev.payonce.rig.Sql;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AdminApiTest extends SystemTest {
    private static final String ACCOUNTS = "/admin/v1/accounts";

    @Test
    void aKeyIsShownOnceStoredHashedAndRevokedOnEveryApi() {
        Reply account = rig.admin("POST", ACCOUNTS, Map.of("name", "Café")).ok();
        String keys = ACCOUNTS + "/" + account.text("id") + "/keys";
        Reply second = rig.admin("POST", keys, null).ok();
        Client kept = rig.client(account.text("api_key"));
        Client revoked = rig.client(second.text("api_key"));
        // Each call goes to the next API, so both have the key in hand.
        assertThat(List.of(status(revoked), status(revoked))).containsOnly(200);

        rig.admin("DELETE", keys + "/" + second.text("id"), null).ok();

        report(
                "refused",
                Await.until(
                        "both APIs refuse it",
                        () -> List.of(status(revoked), status(revoked)).equals(List.of(401, 401))));
        assertThat(status(kept)).isEqualTo(200);
        Reply listed = rig.admin("GET", keys, null).ok();
        assertThat(listed.json().path("data"))
                .extracting(key -> key.path("revoked_at").isNull())
                .containsExactly(true, false);
        Reply firstPage = rig.admin("GET", keys + "?limit=1", null).ok();
        Reply lastPage = rig.admin("GET", keys + "?limit=1&cursor=" + firstPage.text("next_cursor"), null);
        assertThat(List.of(firstPage, lastPage))
                .extracting(page -> page.json().findValuesAsString("id"))
                .containsExactly(List.of(account.text("api_key_id")), List.of(second.text("id")));
        assertThat(lastPage.json().path("next_cursor").isNull()).isTrue();
        assertThat(listed.body()).doesNotContain(kept.apiKey(), revoked.apiKey());
        assertThat(rig.count("select count(*) from api_key where secret_hash = sha256(?::text::bytea)", kept.apiKey()))
                .isOne();
    }

    @Test
    void badAdminRequestsAreRefused() {
        assertThat(rig.admin("POST", ACCOUNTS, Map.of("name", " ")).status()).isEqualTo(422);
        assertThat(rig.admin("POST", ACCOUNTS + "/acct_none/keys", null).status())
                .isEqualTo(404);
        String account = rig.admin("POST", ACCOUNTS, Map.of("name", "a")).text("id");
        String othersKey = rig.admin("POST", ACCOUNTS, Map.of("name", "b")).text("api_key_id");
        assertThat(rig.admin("DELETE", ACCOUNTS + "/" + account + "/keys/" + othersKey, null)
                        .status())
                .isEqualTo(404);
    }

    @Test
    void theTwoPortsKeepApart() {
        Client atAdminPort = new Client(List.of(api.adminUrl()), client.apiKey());

        assertThat(atAdminPort.send("POST", ACCOUNTS, Map.of("name", "x")).status())
                .isEqualTo(401);
        for (String path : List.of("/v1/payments", "/actuator/../admin/v1/accounts", "/%61dmin/v1/accounts")) {
            assertThat(atAdminPort.send("POST", path, Map.of("name", "x")).status())
                    .as(path)
                    .isEqualTo(404);
        }
        for (String path :
                List.of(ACCOUNTS, "/actuator/prometheus", "/v1/../actuator/prometheus", "/v1/..;/actuator/health")) {
            assertThat(client.send("GET", path, null).status()).as(path).isEqualTo(404);
        }
    }

    @Test
    void everyServiceHasItsActuatorEndpoints() {
        for (Node node : rig.nodes()) {
            for (String endpoint : List.of("health/liveness", "health/readiness", "prometheus")) {
                assertThat(Http.get(node.adminUrl().resolve("/actuator/" + endpoint))
                                .status())
                        .isEqualTo(200);
            }
        }
    }

    @Test
    @Slow
    void aServiceRefusesASchemaThatIsTooOld() {
        try (Sql sql = rig.sql()) {
            sql.run("create database unmigrated");
        }
        String url = rig.database().ownerUrl().replaceFirst("/payonce$", "/unmigrated");

        Child service =
                Programs.api(url, Ports.free(), Ports.free(), "p".repeat(16)).start(_ -> {});

        assertThatThrownBy(service::awaitReady).hasMessageContaining("Run the migration job first.");
    }

    @Test
    @Slow
    void aServiceWhosePortIsTakenExits() {
        Child service = Programs.api(rig.database().serviceUrl(), api.url().getPort(), Ports.free(), "p".repeat(16))
                .start(_ -> {});

        assertThatThrownBy(service::awaitReady).hasMessageContainingAll("exited with status 1", "already in use");
    }

    private static int status(Client client) {
        return client.send("GET", "/v1/payments", null).status();
    }
}
