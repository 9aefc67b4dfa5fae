@import dev.payonce.core.accounts.Accounts
@import dev.payonce.core.search.PaymentSearch
@import dev.payonce.core.payments.Status
@import java.util.List
@import java.util.Objects
@param PageContext context
@param SearchForm filters
@param List<Accounts.Account> accounts
@param Boolean first
@param PaymentSearch.Results found
@template.layout(context = context, title = "Payments", content = @`
  <div class="head">
    <h1>Payments</h1>
    <a class="button" href="/console/payments.csv${filters.query(null)}">Export CSV</a>
  </div>
  <form class="row filters" action="/console/payments" role="search">
    <label class="grow">Search
      <input type="search" name="q" value="${filters.q()}" aria-keyshortcuts="/" placeholder="Id, key, reference, customer, batch">
    </label>
    <label>Status
      <select name="status">
        <option value="">Any</option>
        @for(var status : Status.values())
          <option selected="${status == filters.status()}">${status.toString()}</option>
        @endfor
      </select>
    </label>
    <label>Account
      <select name="account">
        <option value="">Any</option>
        @for(var account : accounts)
          <option value="${account.id()}" selected="${account.id().equals(filters.account())}">${account.name()}</option>
        @endfor
      </select>
    </label>
    <label>From <input type="date" name="from" value="${Objects.toString(filters.from(), null)}"></label>
    <label>To <input type="date" name="to" value="${Objects.toString(filters.to(), null)}"></label>
    <button class="primary">Search</button>
  </form>
  <section class="card flush">
    @if(!found.items().isEmpty())
      <table class="payments">
        <thead><tr><th class="number">Amount</th><th>Status</th><th>Payment</th><th>Description</th><th>Customer</th><th>Account</th><th>Accepted</th></tr></thead>
        <tbody>
        @for(var owned : found.items())
          !{var payment = owned.payment(); var labels = payment.request().labels();}
          <tr>
            <td class="number strong">${Formats.money(payment.request().money())}</td>
            <td class="tight">
              @template.badge(state = payment.status())
              @if(payment.balance().disputed())@template.badge(state = "disputed")@elseif(payment.balance().refunded() > 0)@template.badge(state = "refund")@endif
            </td>
            <td class="tight"><a class="code" href="/console/payments/${payment.id().toString()}">${Formats.shortId(payment.id())}</a></td>
            <td class="clip">${labels.description() == null ? labels.reference() : labels.description()}</td>
            <td class="clip">${payment.request().customer()}</td>
            <td class="clip muted">${owned.accountName()}</td>
            <td class="tight muted">${Formats.time(payment.createdAt())}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    @elseif(found.next() != null)
      <p class="empty">None among the latest payments. There may be older ones.</p>
    @elseif(filters.isEmpty())
      <p class="empty">No payment has been accepted yet.</p>
    @else
      <p class="empty">No payment matches. The search needs a whole value, in its own letter case. <a href="/console/payments">Show all payments</a></p>
    @endif
  </section>
  <nav class="pager" aria-label="Pages">
    @if(!first)<a class="button" href="/console/payments${filters.query(null)}">Newest</a>@endif
    @if(found.next() != null)<a class="button" rel="next" href="/console/payments${filters.query(found.next())}">Older</a>@endif
  </nav>
`)
