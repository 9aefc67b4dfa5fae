@import dev.payonce.core.operators.Role
@param PageContext context
@param PaymentPage.Model model
!{var owned = model.owned(); var payment = owned.payment(); var request = payment.request(); var labels = request.labels();}
!{var amounts = new Amounts(payment); var history = model.history(); String path = PaymentPage.path(payment.id());}
@template.layout(context = context, title = payment.id().toString(), content = @`
  <div id="summary" class="stack" data-live>
    <div class="head">
      <div>
        <h1>${amounts.main()} @template.badge(state = payment.status()) @if(payment.balance().disputed())@template.badge(state = "disputed")@endif</h1>
        <p id="meaning">
          ${Formats.sentence(amounts.meaning())}
          @if(!amounts.refunds().isEmpty())${amounts.refunds()}, ${amounts.format(payment.balance().refundable())} left to refund.@endif
        </p>
        <p class="code muted">${payment.id().toString()}</p>
      </div>
      @if(context.may(Role.SUPPORT))
        <div class="row">
          @if(model.canRetry())
            @template.action(context = context, path = path + "/retry", label = "Retry now")
          @endif
          @if(model.canSync())
            @template.action(context = context, path = path + "/sync", label = "Sync with gateway")
          @endif
          @if(model.canCancel())
            @template.action(context = context, path = path + "/cancel", label = "Cancel payment", confirm = "Cancel this payment? That cannot be undone.")
          @endif
        </div>
      @endif
    </div>
    @for(var wait : model.waits())
      <div class="note wait ${wait.isTrouble() ? "warn" : "accent"}">
        <p><strong>${wait.subject()}</strong> ${wait.state()} ${wait.expiry()}@if(wait.isHeld()) <a href="/console/attention">See the restore</a>@endif</p>
        @for(var delay : wait.delays())
          @template.delay(delay = delay, now = wait.now())
        @endfor
      </div>
    @endfor
  </div>
  <div class="columns">
    <div class="stack">
      <section id="story" class="card stack" data-live>
        <h2>Timeline</h2>
        @if(model.isCut(history.changes()) || model.isCut(history.tries()))
          <p class="muted">Only the latest events and tries are shown.</p>
        @endif
        <ol class="timeline">
          @for(var step : model.steps())
            <li class="${step.tone()}">
              <div class="head"><strong>${step.title()}</strong><time class="muted" datetime="${step.at().toString()}" title="${step.at().toString()}">${Formats.time(step.at())}</time></div>
              @if(step.detail() != null)<p class="muted">${step.detail()}</p>@endif
            </li>
          @endfor
        </ol>
      </section>
      @template.refunds(context = context, model = model)
      <section id="deliveries" class="card flush" data-live>
        <h2>Webhook deliveries</h2>
        @if(history.deliveries().isEmpty())
          <p class="empty">None.</p>
        @else
          <table>
            <thead><tr><th>Result</th><th>Event and endpoint</th><th>Tried</th></tr></thead>
            <tbody>
            @for(var delivery : history.deliveries())
              <tr>
                <td class="tight">@template.badge(state = delivery.error() == null ? "delivered" : "failed")</td>
                <td>
                  <p>${delivery.eventType()} <span class="code muted">${delivery.url()}</span></p>
                  <p class="muted">Try ${delivery.attempt()}: ${delivery.error() == null ? "HTTP " + delivery.statusCode() : delivery.error()}, ${delivery.durationMs()} ms.@if(delivery.nextTryAt() != null) Next at ${Formats.time(delivery.nextTryAt())}.@endif</p>
                </td>
                <td class="tight muted">${Formats.time(delivery.triedAt())}</td>
              </tr>
            @endfor
            </tbody>
          </table>
          @if(model.isCut(history.deliveries()))
            <p class="more">Only the latest ${history.deliveries().size()} are shown.</p>
          @endif
        @endif
      </section>
    </div>
    <div id="details" class="stack" data-live>
      <section class="card stack">
        <h2>Details</h2>
        <dl class="facts">
          @if(payment.erasedAt() != null)
            @template.fact(name = "Erased", value = Formats.time(payment.erasedAt()) + ". Its description, metadata, gateway options and refund reasons are gone.")
          @endif
          @template.fact(name = "Failure", value = Timeline.reason(payment.failure()))
          @template.fact(name = "Description", value = labels.description())
          @template.fact(name = "Customer", value = request.customer(), link = Formats.payments("q", request.customer()))
          @template.fact(name = "Reference", value = labels.reference(), link = Formats.payments("q", labels.reference()))
          @template.fact(name = "Batch", value = labels.batch(), link = Formats.payments("q", labels.batch(), "account", owned.accountId()))
          @template.fact(name = request.manual() && payment.succeededAt() != null ? "Authorized" : "Asked for", value = Formats.money(request.money()))
          @if(payment.succeededAt() != null)
            !{var balance = payment.balance();}
            @template.fact(name = "Captured", value = amounts.format(balance.captured()))
            @template.fact(name = "Refunded", value = amounts.format(balance.refunded()))
            @template.fact(name = "Being refunded", value = balance.beingRefunded() == 0 ? null : amounts.format(balance.beingRefunded()))
            @template.fact(name = "Left to refund", value = amounts.format(balance.refundable()))
          @endif
          @template.fact(name = "Method", value = request.paymentMethod(), code = true)
          @template.fact(name = "Capture", value = request.manual() ? "manual" : "automatic")
          @template.fact(name = "Priority", value = request.bulk() ? "bulk" : "interactive")
          @template.fact(name = "Scheduled", value = Formats.time(request.timing().scheduledAt()))
          @template.fact(name = "Expires", value = Formats.time(request.timing().expiresAt()))
          @template.fact(name = "Unique key", value = labels.uniqueKey(), code = true)
          @template.fact(name = "Idempotency key", value = payment.idempotencyKey(), code = true)
          @template.fact(name = "At the gateway", value = payment.gatewayReference(), code = true)
          @template.fact(name = "Account", value = owned.accountName(), link = Formats.link(owned.accountId()))
          @template.fact(name = "API key", value = owned.apiKeyId(), link = Formats.payments("q", owned.apiKeyId()), code = true)
        </dl>
      </section>
      @if(!labels.metadata().isEmpty())
        <section class="card stack">
          <h2>Metadata</h2>
          <dl class="facts">
            @for(var pair : labels.metadata().entrySet())
              <dt>${pair.getKey()}</dt><dd>${pair.getValue()}</dd>
            @endfor
          </dl>
        </section>
      @endif
      @if(request.customer() != null || labels.reference() != null)
        @template.related(owned = owned, related = model.related())
      @endif
    </div>
  </div>
`)
