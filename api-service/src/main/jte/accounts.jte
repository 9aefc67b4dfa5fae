@import dev.payonce.api.http.Page
@import dev.payonce.core.accounts.Accounts
@param PageContext context
@param Page<Accounts.Account> page
@template.layout(context = context, title = "Accounts", content = @`
  <div class="head">
    <h1>Accounts</h1>
    <form class="row line" method="post" action="/console/accounts">
      @template.csrf(context = context)
      <input name="name" maxlength="255" aria-label="Name of a new account" placeholder="Name" required>
      <button class="primary">Create account</button>
    </form>
  </div>
  <section class="card flush">
    @if(page.data().isEmpty())
      <p class="empty">There is no account yet. Create one to get an API key.</p>
    @else
      <table>
        <thead><tr><th>Name</th><th>Id</th><th>Keys</th><th>Created</th></tr></thead>
        <tbody>
        @for(var account : page.data())
          <tr>
            <td class="strong"><a href="/console/accounts/${account.id()}">${account.name()}</a></td>
            <td class="code">${account.id()}</td>
            <td class="tight">${account.activeKeys()} active</td>
            <td class="tight muted">${Formats.time(account.createdAt())}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    @endif
  </section>
  @if(page.nextCursor() != null)
    <nav class="pager" aria-label="Pages"><a class="button" rel="next" href="/console/accounts?cursor=${page.nextCursor()}">Next</a></nav>
  @endif
`)
