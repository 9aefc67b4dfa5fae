package dev.payonce.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Order;
import dev.payonce.rig.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The admin API's lists. */
class OperationsApiTest extends SystemTest {
    @Test
    void paymentsOfAllAccountsArePagedNewestFirstAndFiltered() {
        Client other = newClient();
        String batch = UUID.randomUUID().toString();
        List<String> ids = new ArrayList<>();
        Order declined = Order.of(Order.DECLINED_CARD).with("batch", batch);
        ids.add(client.payUntil(declined, "failed"));
        for (int i = 0; i < 4; i++) {
            ids.add((i % 2 == 0 ? other : client).payUntil(Order.good().with("batch", batch), "succeeded"));
        }

        assertThat(ids("limit=2&batch=" + batch)).isEqualTo(ids.reversed());
        assertThat(ids("status=failed&batch=" + batch)).containsExactly(ids.getFirst());
        assertThat(ids("idempotency_key=" + declined.key())).containsExactly(ids.getFirst());
        assertThat(ids("status=succeeded&idempotency_key=" + declined.key())).isEmpty();
        JsonNode newest = get("payments?batch=" + batch).at("/data/0");
        assertThat(ids("gateway_reference=" + text(newest, "gateway_reference")))
                .containsExactly(ids.getLast());
        assertThat(ids("batch=" + batch + "&succeeded_from=" + text(newest, "succeeded_at")))
                .containsExactly(ids.getLast());
        assertThat(ids("api_key_id=" + text(newest, "api_key_id"))).containsExactly(ids.get(4), ids.get(2), ids.get(0));
        assertThat(ids("limit=1&account_id=" + text(newest, "account_id")))
                .containsExactly(ids.get(4), ids.get(2), ids.get(0));
        assertThat(rig.admin("GET", "/admin/v1/payments?stauts=failed", null).status())
                .isEqualTo(400);
    }

    @Test
    void pagesThatAreMergedFromManyAccountsMissNothing() {
        String batch = UUID.randomUUID().toString();
        rig.execute("""
                with accounts as (insert into account (name) select 'shop ' || n from generate_series(1, 12) n returning seq),
                keys as (insert into api_key (account_seq, secret_hash)
                         select seq, sha256(gen_random_uuid()::text::bytea) from accounts returning *)
                insert into payment (id, fingerprint, account_seq, api_key_seq, amount, status, bulk, manual, currency,
                    idempotency_key, payment_method, batch, created_at)
                select gen_random_uuid(), gen_random_uuid(), account_seq, seq, 100, 'canceled', false, false, 'USD', n, 'pm',
                    ?, now() - n * (1 + seq % 4) * interval '1 second'
                from keys, generate_series(1, 3 * (seq % 12)) n
                """, batch);
        try (Sql sql = rig.sql()) {
            assertThat(ids("limit=10&batch=" + batch))
                    .hasSize(198)
                    .isEqualTo(sql.run(
                            "select 'pay_' || replace(id::text, '-', '') from payment where batch = ?"
                                    + " order by created_at desc, seq desc",
                            batch));
        } finally {
            rig.execute("delete from payment where batch = ?", batch);
        }
    }

    @Test
    void aKeysPaymentsAreFoundBehindManyOfAnotherKey() {
        String id = client.payUntil(Order.good(), "succeeded");
        String key = text(get("payments?limit=1").at("/data/0"), "api_key_id");
        rig.execute("""
                insert into payment (id, fingerprint, account_seq, api_key_seq, amount, status, bulk, manual, currency,
                    idempotency_key, payment_method, created_at)
                select gen_random_uuid(), gen_random_uuid(), account_seq, 0, 100, 'canceled', false, false, 'USD', n, 'pm',
                    now() + n * interval '1 microsecond'
                from api_key, generate_series(1, 12000) n where id = ?
                """, key);
        try {
            assertThat(get("payments?api_key_id=" + key).path("data")).isEmpty();
            assertThat(ids("api_key_id=" + key)).containsExactly(id);
        } finally {
            rig.execute("delete from payment where api_key_seq = 0");
        }
    }

    @Test
    void twoCommonNamesAreFilteredPageByPageAndARareOneAtOnce() {
        String rare = client.payUntil(Order.good().with("customer", "cus_rare").with("batch", "common"), "succeeded");
        String both =
                client.payUntil(Order.good().with("customer", "cus_common").with("batch", "common"), "succeeded");
        rig.execute("""
        insert into payment (id, fingerprint, account_seq, api_key_seq, amount, status, bulk, manual,
                             currency, idempotency_key, payment_method, created_at, customer, batch)
        select gen_random_uuid(), gen_random_uuid(), account_seq, 0, 100, 'canceled', false, false,
               'USD', n, 'pm', now() + n * interval '1 microsecond',
               case when n % 2 = 0 then 'cus_common' end, case when n % 2 = 1 then 'common' end
        from payment, generate_series(1, 24000) n where customer = 'cus_rare'
        """);
        try {
            String common = "/v1/payments?batch=common&customer=cus_common";
            assertThat(client.get(common).path("data")).isEmpty();
            assertThat(texts(client.list(common), "id")).containsExactly(both);
            assertThat(ids("batch=common&customer=cus_common")).containsExactly(both);

            JsonNode page = client.get("/v1/payments?batch=common&customer=cus_rare");
            assertThat(page.path("data").findValuesAsString("id")).containsExactly(rare);
            assertThat(page.path("next_cursor").isNull()).isTrue();
        } finally {
            rig.execute("delete from payment where api_key_seq = 0");
        }
    }

    @Test
    void attentionShowsFailingWorkAndThenAnOldUnknown() {
        Order order = Order.good();
        gateway.fault("confirm", "customer", order.customer(), "answer", "reset");
        gateway.fault("retrieve", "customer", order.customer(), "answer", "html_502");
        String id = client.payUntil(order, "unknown");
        rig.execute("update outbox set failures = 5");
        Await.until("it is listed", () -> {
            rig.endWaits();
            return !attention(id).isEmpty();
        });
        assertThat(texts(attention(id), "kind")).containsExactly("failing");

        rig.execute("update payment set updated_at = now() - interval '6 minutes' where status = 'unknown'");
        assertThat(attention(id)).singleElement().satisfies(item -> {
            assertThat(text(item, "kind")).isEqualTo("unknown");
            assertThat(text(item, "reason")).isNotEmpty();
            assertThat(text(item, "advice")).contains("do not send it again");
        });
    }

    @Test
    void aFindingIsListedOnceUntilItIsResolved() {
        Instant from = Instant.now();
        String id = client.payUntil(Order.good(), "succeeded");
        gateway.outsider("/v1/refunds", "payment_intent=" + text(client.read(id), "gateway_reference"));
        rig.reconcile(from.minusSeconds(1), false);
        rig.execute("""
                with again as (
                    insert into reconciliation (range_from, range_to, repair, hourly, status)
                    values (now() - interval '1 hour', now(), false, false, 'finished') returning seq)
                insert into finding (reconciliation_seq, kind, payment_id, gateway_reference, detail)
                select again.seq, kind, payment_id, gateway_reference, detail from again, finding where payment_id = ?
                """, id);
        assertThat(texts(attention(id), "finding")).containsExactly("outside_refund");

        String resolve = "/admin/v1/findings/" + text(attention(id).getFirst(), "id") + "/resolve";
        rig.admin("POST", "/admin/v1/payments/" + id + "/sync", null).ok();
        rig.admin("POST", resolve, Map.of("note", "Asked for by support")).ok();

        assertThat(attention(id)).isEmpty();
        assertThat(rig.admin("POST", resolve, null).status()).isEqualTo(404);
    }

    @Test
    void everyActionIsInTheAuditLog() {
        String account = rig.admin("POST", "/admin/v1/accounts", Map.of("name", "audited"))
                .text("id");
        Reply key = rig.admin("POST", "/admin/v1/accounts/" + account + "/keys", null);
        rig.admin("DELETE", "/admin/v1/accounts/" + account + "/keys/" + key.text("id"), null)
                .ok();
        rig.admin("POST", "/admin/v1/gateway/pause", Map.of("reason", "drill")).ok();
        rig.admin("POST", "/admin/v1/gateway/resume", null).ok();
        rig.admin("PATCH", "/admin/v1/gateway", Map.of("rate", 0)).ok();

        JsonNode log = get("audit?limit=6");
        assertThat(log.path("data"))
                .extracting(entry -> text(entry, "action") + " " + text(entry, "detail") + " " + text(entry, "result"))
                .containsExactly(
                        "gateway.set_rate no limit done",
                        "gateway.resume  done",
                        "gateway.pause drill done",
                        "key.revoke " + key.text("id") + " done",
                        "key.create all scopes made " + key.text("id"),
                        "account.create audited made " + account);
        assertThat(log.toString()).doesNotContain(key.text("api_key"));
        assertThat(texts(all("accounts?limit=1000"), "id")).contains(account);
    }

    private List<JsonNode> attention(String paymentId) {
        return get("attention")
                .path("data")
                .valueStream()
                .filter(item -> text(item, "payment_id").equals(paymentId))
                .toList();
    }

    private List<String> ids(String query) {
        return texts(all("payments?" + query), "id");
    }

    private List<JsonNode> all(String path) {
        List<JsonNode> items = new ArrayList<>();
        for (String next = path; next != null; ) {
            JsonNode page = get(next);
            page.path("data").forEach(items::add);
            next = page.path("next_cursor").isNull() ? null : path + "&cursor=" + text(page, "next_cursor");
        }
        return items;
    }

    private JsonNode get(String path) {
        return rig.admin("GET", "/admin/v1/" + path, null).ok().json();
    }
}
