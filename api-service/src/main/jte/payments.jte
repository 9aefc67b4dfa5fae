@import dev.payonce.core.operators.Role
@import dev.payonce.core.payments.Status
@import java.util.Objects
@param PageContext context
@param PaymentsPage.Model model
!{var filters = model.filters(); var found = model.found(); var form = context.form(PaymentsPage.PATH);}
@template.layout(context = context, title = "Payments", content = @`
  <h1>Payments</h1>
  @template.delays(delays = model.delays(), now = model.now())
  <form class="row filters" action="${form.action()}" role="search">
    @template.field(form = form, name = "q", label = "Search", type = "search", value = filters.q(), placeholder = "Id, key, reference, customer, batch")
    <div class="field">
      <label>Status
        <select name="status">
          <option value="">Any</option>
          @for(var status : Status.values())
            <option selected="${form.isChosen("status", status.toString(), status == filters.status())}">${status.toString()}</option>
          @endfor
        </select>
      </label>
      @template.reason(form = form, name = "status")
    </div>
    <div class="field">
      <label>Account
        <select name="account">
          <option value="">Any</option>
          @for(var account : model.accounts().items())
            <option value="${account.id()}" selected="${form.isChosen("account", account.id(), account.id().equals(filters.accountId()))}">${account.name()}</option>
          @endfor
          @if(model.accounts().more())
            <option disabled>For others, search for their id</option>
          @endif
        </select>
      </label>
      @template.reason(form = form, name = "account")
    </div>
    <div class="field">
      <label>Day it was
        <select name="day">
          <option>accepted</option>
          <option selected="${form.isChosen("day", "succeeded", filters.bySuccess())}">succeeded</option>
        </select>
      </label>
      @template.reason(form = form, name = "day")
    </div>
    <%-- A date field would show a mistyped day as empty. --%>
    @template.field(form = form, name = "from", label = "From", type = form.reason("from") == null ? "date" : "text", value = Objects.toString(filters.from(), null))
    @template.field(form = form, name = "to", label = "To", type = form.reason("to") == null ? "date" : "text", value = Objects.toString(filters.to(), null))
    <button class="primary">Search</button>
    @if(context.may(Role.FINANCE))
      <button formaction="${form.action()}.csv">Export CSV</button>
    @endif
  </form>
  @if(found != null)
    <section class="card flush">
      @if(!found.items().isEmpty())
        <table class="payments">
          <thead>
            <tr>
              <th>Amount</th><th>Status</th><th>Payment</th><th>Reference and description</th><th>Customer and account</th>
              <th>${filters.bySuccess() ? "Succeeded" : "Accepted"}</th>
            </tr>
          </thead>
          <tbody>
          @for(var owned : found.items())
            !{var payment = owned.payment(); var request = payment.request(); var scheduledAt = request.timing().scheduledAt();}
            <tr>
              <td class="amount">@template.amount(payment = payment)</td>
              <td class="tight">
                @template.badge(state = payment.status())
                @if(payment.balance().disputed())@template.badge(state = "disputed")@endif
                @if(payment.status() == Status.PENDING && scheduledAt != null && scheduledAt.isAfter(model.now()))<small>until ${Formats.time(scheduledAt)}</small>@endif
              </td>
              <td class="tight"><a class="code" href="${PaymentPage.path(payment.id())}">${Formats.shortId(payment.id())}</a></td>
              <td class="clip">@template.clipped(first = request.labels().reference(), second = request.labels().description())</td>
              <td class="clip">@template.clipped(first = request.customer(), second = owned.accountName())</td>
              <td class="tight muted">${Formats.time(filters.bySuccess() ? payment.succeededAt() : payment.createdAt())}</td>
            </tr>
          @endfor
          </tbody>
        </table>
      @elseif(found.next() != null)
        <p class="empty">None among the latest payments. There may be older ones.</p>
      @elseif(filters.equals(SearchForm.EMPTY))
        <p class="empty">No payment has been accepted yet.</p>
      @else
        <p class="empty">No payment matches.@if(filters.q() != null) The search needs a whole value, in its own letter case.@endif <a href="/console/payments">Show all payments</a></p>
      @endif
    </section>
    <nav class="pager" aria-label="Pages">
      @if(!model.first())<a class="button" href="/console/payments${filters.query(null)}">Newest</a>@endif
      @if(found.next() != null)<a class="button" rel="next" href="/console/payments${filters.query(found.next())}">Older</a>@endif
    </nav>
  @endif
`)
