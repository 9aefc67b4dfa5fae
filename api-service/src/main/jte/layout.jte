@import dev.payonce.core.operators.Role
@import gg.jte.Content
@param PageContext context
@param String title
@param Content content
@template.document(title = title, content = @`
  <a class="skip" href="#main">Skip to the content</a>
  <header class="bar">
    <a class="brand" href="/console"><img src="/console/assets/icon.svg" alt="" width="22" height="22">Payonce</a>
    <nav aria-label="Sections">
      <a href="/console" aria-current="${context.current("/console")}">Overview</a>
      <a href="/console/payments" aria-current="${context.current("/console/payments")}">Payments</a>
      <a href="/console/attention" aria-current="${context.current("/console/attention")}">Attention</a>
      <a href="/console/accounts" aria-current="${context.current("/console/accounts")}">Accounts</a>
      @if(context.may(Role.ADMIN))
        <a href="/console/operators" aria-current="${context.current("/console/operators")}">Operators</a>
      @endif
      <a href="/console/audit" aria-current="${context.current("/console/audit")}">Audit</a>
    </nav>
    @if(!context.path().equals("/console/payments"))
      <form class="jump" action="/console/payments" role="search">
        <input type="search" name="q" aria-label="Search payments" aria-keyshortcuts="/" placeholder="Search">
      </form>
    @endif
    <form class="leave" method="post" action="/console/logout">
      @template.csrf(context = context)
      <a class="self" href="/console/profile">${context.operator().name()}</a>
      <button class="quiet">Log out</button>
    </form>
  </header>
  <main id="main" data-address="${context.address()}">
    <p id="stale" class="note warn" role="alert" hidden>This page cannot be refreshed just now, and shows what it last saw.</p>
    <p id="held" class="note warn" role="status" hidden>The outlined part is held, and not refreshed, while you select or type in it.</p>
    @if(context.refused() != null)
      <p id="refusal" class="note bad" role="alert">Nothing was done. ${context.refused().problem().detail()}</p>
    @elseif(context.flash() != null)
      <p id="notice" class="note ${context.flash().tone}" role="status">${context.flash().text}</p>
    @endif
    ${content}
  </main>
  <footer>Times are in UTC. Press <kbd>/</kbd> to search.</footer>
`)
