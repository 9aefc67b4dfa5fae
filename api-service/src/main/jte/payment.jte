@param PageContext context
@param PaymentPage.Model model
!{var owned = model.owned(); var payment = owned.payment(); var request = payment.request(); var labels = request.labels();}
!{var currency = request.money().currency(); var history = model.history(); String path = "/console/payments/" + payment.id();}
@template.layout(context = context, title = payment.id().toString(), content = @`
  <div id="summary" class="head" data-live>
    <div>
      <h1>${Formats.money(request.money())} @template.badge(state = payment.status()) @if(payment.balance().disputed())@template.badge(state = "disputed")@endif</h1>
      <p class="code muted">${payment.id().toString()}</p>
    </div>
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
  </div>
  <div class="columns">
    <div id="story" class="stack" data-live>
      @if(model.held())
        <p class="note warn">
          This payment is held: the database has lost commits, and its cancel may be among them. Cancel it if it should
          not be charged. Otherwise it goes on once <a href="/console/attention">the restore</a> is released.
        </p>
      @endif
      <section class="card stack">
        <h2>Timeline</h2>
        @if(model.isTruncated())
          <p class="muted">Only the latest events and tries are shown.</p>
        @endif
        <ol class="timeline">
          @for(var step : model.steps())
            <li class="${step.tone()}">
              <div class="head"><strong>${step.title()}</strong><time class="muted" datetime="${step.at().toString()}" title="${step.at().toString()}">${Formats.time(step.at())}</time></div>
              @if(step.detail() != null)<p class="muted">${step.detail()}</p>@endif
            </li>
          @endfor
          @for(var work : history.work())
            <li class="next">${model.held() ? "Waiting for the release of the restore" : Timeline.next(work, model.now())}</li>
          @endfor
        </ol>
      </section>
      <section class="card flush">
        <h2>Refunds</h2>
        @if(history.refunds().isEmpty())
          <p class="empty">None.</p>
        @else
          <table>
            <thead><tr><th class="number">Amount</th><th>Status</th><th>Refund</th><th>Accepted</th></tr></thead>
            <tbody>
            @for(var refund : history.refunds())
              <tr>
                <td class="number strong">${Formats.money(refund.money())}</td>
                <td class="tight">@template.badge(state = refund.status())</td>
                <td>
                  <p class="code">${refund.id().toString()}</p>
                  <p class="muted">${refund.failure() != null ? Timeline.reason(refund.failure()) : refund.idempotencyKey() == null ? "Made at the gateway" : refund.reason()}</p>
                </td>
                <td class="tight muted">${Formats.time(refund.createdAt())}</td>
              </tr>
            @endfor
            </tbody>
          </table>
        @endif
      </section>
      <section class="card flush">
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
        @endif
      </section>
    </div>
    <div id="details" class="stack" data-live>
      <section class="card stack">
        <h2>Details</h2>
        <dl class="facts">
          @template.fact(name = "Failure", value = Timeline.reason(payment.failure()))
          @template.fact(name = "Description", value = labels.description())
          @template.fact(name = "Customer", value = request.customer(), link = Formats.payments("q", request.customer()))
          @template.fact(name = "Reference", value = labels.reference(), link = Formats.payments("q", labels.reference()))
          @template.fact(name = "Batch", value = labels.batch(), link = Formats.payments("q", labels.batch(), "account", owned.accountId()))
          @if(payment.succeededAt() != null)
            @template.fact(name = "Captured", value = Formats.money(payment.balance().captured(), currency))
            @template.fact(name = "Refunded", value = Formats.money(payment.balance().refunded(), currency))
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
      @if(request.customer() != null)
        <section class="card flush">
          <h2>This customer's other payments</h2>
          @if(model.others().isEmpty())
            <p class="empty">None.</p>
          @else
            <table>
              <tbody>
              @for(var other : model.others())
                <tr>
                  <td class="tight"><a href="/console/payments/${other.payment().id().toString()}">${Formats.money(other.payment().request().money())}</a></td>
                  <td class="tight">@template.badge(state = other.payment().status())</td>
                  <td class="number muted">${Formats.time(other.payment().createdAt())}</td>
                </tr>
              @endfor
              </tbody>
            </table>
          @endif
        </section>
      @endif
    </div>
  </div>
`)
