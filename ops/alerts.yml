# Scrape every service under the job "payonce". docs/operators/runbook.md has an entry for each alert.
groups:
  - name: payonce
    rules:
      - alert: PayonceServiceMissing
        expr: >
          absent(payonce_running{role="api"})
          or absent(payonce_running{role="relay"})
          or absent(payonce_running{role="worker"})
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "No {{ $labels.role }} is running."
          runbook: docs/operators/runbook.md#payonceservicemissing

      - alert: PayonceServerUnreachable
        expr: min by (server) (payonce_reachable) == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "A service cannot read the {{ $labels.server }}."
          runbook: docs/operators/runbook.md#payonceserverunreachable

      - alert: PayonceApiErrors
        expr: >
          sum(rate(http_server_requests_seconds_count{job="payonce", status=~"5.."}[5m]))
          / sum(rate(http_server_requests_seconds_count{job="payonce", uri!~"/actuator.*"}[5m])) > 0.05
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests get a 5xx."
          runbook: docs/operators/runbook.md#payonceapierrors

      - alert: PayonceBacklogOld
        expr: >
          max by (priority) (payonce_backlog_oldest_seconds{lane="payments", priority!="bulk"}) > 120
          unless on (priority) max by (priority) (payonce_gateway_paused) == 1
          unless on () max(payonce_gateway_down) == 1
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "Work of priority {{ $labels.priority }} has been due for {{ $value | humanizeDuration }}."
          runbook: docs/operators/runbook.md#payoncebacklogold

      # At the default rate, 500,000 payments take seven hours.
      - alert: PayonceBulkBacklogOld
        expr: max(payonce_backlog_oldest_seconds{lane="payments", priority="bulk"}) > 12 * 3600
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "A bulk payment has been due for {{ $value | humanizeDuration }}."
          runbook: docs/operators/runbook.md#payoncebulkbacklogold

      # A backlog that fits the window is all queued, and so has no oldest due row.
      - alert: PayonceQueueStalled
        expr: >
          max by (lane) (payonce_backlog_queued) > 0
          unless on (lane) sum by (lane) (rate(payonce_attempts_total[2m])) > 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "Rows are queued for {{ $labels.lane }}, and no worker claims them."
          runbook: docs/operators/runbook.md#payoncequeuestalled

      - alert: PayonceWorkKeepsFailing
        expr: >
          max(payonce_backlog_failing{lane="payments"}) > 0
          unless on () max(payonce_gateway_down) == 1
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $value }} payments, refunds or reconciliations keep failing."
          runbook: docs/operators/runbook.md#payonceworkkeepsfailing

      # A refund may have to wait out an hour before it can be sent again.
      - alert: PayonceUnknownTooLong
        expr: >
          max by (kind) (payonce_unknown_oldest_seconds{kind="payment"}) > 600
          or max by (kind) (payonce_unknown_oldest_seconds{kind="refund"}) > 2 * 3600
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "A {{ $labels.kind }} has been unknown for {{ $value | humanizeDuration }}."
          runbook: docs/operators/runbook.md#payonceunknowntoolong

      - alert: PayonceDeadLetters
        expr: max by (lane) (payonce_dead_letters) > 0
        for: 1m
        labels: {severity: ticket}
        annotations:
          summary: "The dead-letter queue for {{ $labels.lane }} holds {{ $value }} messages."
          runbook: docs/operators/runbook.md#payoncedeadletters

      - alert: PayonceWebhooksLate
        expr: max(payonce_backlog_oldest_seconds{lane="webhooks"}) > 900
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "A webhook has been due for {{ $value | humanizeDuration }}."
          runbook: docs/operators/runbook.md#payoncewebhookslate

      - alert: PayonceGatewayDown
        expr: max(payonce_gateway_down) == 1
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "The gateway's status is down. Its last_error says why."
          runbook: docs/operators/runbook.md#payoncegatewaydown

      - alert: PayonceGatewayListForbidden
        expr: max(payonce_gateway_list_forbidden) == 1
        for: 1m
        labels: {severity: ticket}
        annotations:
          summary: "The gateway's key may not read events."
          runbook: docs/operators/runbook.md#payoncegatewaylistforbidden

      # Each priority against its own past week, since renewals are declined more often than checkouts.
      - alert: PayonceFailuresJumped
        expr: >
          sum by (priority) (increase(payonce_outcome_seconds_count{status="failed"}[15m]))
          / sum by (priority) (increase(payonce_outcome_seconds_count[15m]))
          > 0.2 + sum by (priority) (increase(payonce_outcome_seconds_count{status="failed"}[7d] offset 15m))
          / clamp_min(sum by (priority) (increase(payonce_outcome_seconds_count[7d] offset 15m)), 1)
          and sum by (priority) (increase(payonce_outcome_seconds_count{status="failed"}[15m])) >= 20
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $value | humanizePercentage }} of {{ $labels.priority }} payments fail, far more than usual."
          runbook: docs/operators/runbook.md#payoncefailuresjumped

      # After an ordinary restart or failover the check takes seconds.
      - alert: PayonceRestoreChecking
        expr: max(payonce_restore_checking) == 1
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "Money is held, because the check for lost commits has not finished."
          runbook: docs/operators/runbook.md#payoncerestorechecking

      - alert: PayonceRestoreHeld
        expr: max(payonce_restore_held) == 1
        labels: {severity: page}
        annotations:
          summary: "The database has lost commits, and payments wait for an operator to release them."
          runbook: docs/operators/runbook.md#payoncerestoreheld

      - alert: PayonceRefundsAwaitOperator
        expr: max(payonce_refunds_awaiting_operator) > 0
        for: 1m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $value }} refunds wait for an operator to send them again."
          runbook: docs/operators/runbook.md#payoncerefundsawaitoperator

      - alert: PayonceGatewayPaused
        expr: max by (priority) (payonce_gateway_paused) == 1
        for: 1h
        labels: {severity: ticket}
        annotations:
          summary: "Payments of priority {{ $labels.priority }} have been paused for an hour."
          runbook: docs/operators/runbook.md#payoncegatewaypaused

      - alert: PayonceWorkersFull
        expr: avg(payonce_slots_busy_ratio) > 0.8
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $value | humanizePercentage }} of worker slots are busy."
          runbook: docs/operators/runbook.md#payonceworkersfull

      # A few are normal: a cancel or a capture ends the lease of an attempt that it meets.
      - alert: PayonceFencedWrites
        expr: sum(rate(payonce_fenced_writes_total[5m])) / sum(rate(payonce_attempts_total[5m])) > 0.1
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $value | humanizePercentage }} of attempts lose their lease."
          runbook: docs/operators/runbook.md#payoncefencedwrites

      - alert: PayonceBooksDiffer
        expr: max by (kind) (payonce_reconciliation_findings{kind!="outside_refund"}) > 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "Reconciliation has {{ $value }} findings of the kind {{ $labels.kind }}."
          runbook: docs/operators/runbook.md#payoncebooksdiffer

      - alert: PayonceReconciliationLate
        expr: max(payonce_reconciliation_lag_seconds) > 4 * 3600
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "The last {{ $value | humanizeDuration }} have not been reconciled."
          runbook: docs/operators/runbook.md#payoncereconciliationlate

      - alert: PayoncePoolExhausted
        expr: sum by (instance) (rate(hikaricp_connections_timeout_total{job="payonce"}[2m])) > 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} waits in vain for database connections."
          runbook: docs/operators/runbook.md#payoncepoolexhausted

      - alert: PayonceConnectionsNearLimit
        expr: max(payonce_postgres_connections / payonce_postgres_connections_limit) > 0.8
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "PostgreSQL has {{ $value | humanizePercentage }} of its connections in use."
          runbook: docs/operators/runbook.md#payonceconnectionsnearlimit

      - alert: PayonceLongTransaction
        expr: max(payonce_postgres_longest_transaction_seconds) > 300
        for: 1m
        labels: {severity: ticket}
        annotations:
          summary: "A transaction has been open for {{ $value | humanizeDuration }}."
          runbook: docs/operators/runbook.md#payoncelongtransaction
