@import gg.jte.Content
@param HtmlPage.PageContext context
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
      <a href="/console/audit" aria-current="${context.current("/console/audit")}">Audit</a>
    </nav>
    @if(!context.path().equals("/console/payments"))
      <form class="jump" action="/console/payments" role="search">
        <input type="search" name="q" aria-label="Search payments" aria-keyshortcuts="/" placeholder="Search">
      </form>
    @endif
    <form class="leave" method="post" action="/console/logout">
      @template.csrf(context = context)
      <button class="quiet">Log out</button>
    </form>
  </header>
  <main id="main">
    <p id="stale" class="note warn" role="alert" hidden>This page cannot be refreshed just now, and shows what it last saw.</p>
    @if(context.flash() != null)
      <p id="notice" class="note good" role="status">${context.flash().text}</p>
    @endif
    ${content}
  </main>
  <footer>Times are in UTC. Press <kbd>/</kbd> to search.</footer>
`)
