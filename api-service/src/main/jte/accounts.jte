@import dev.payonce.api.http.Page
@import dev.payonce.core.accounts.Accounts
@import dev.payonce.core.operators.Role
@param PageContext context
@param Page<Accounts.Account> page
@template.layout(context = context, title = "Accounts", content = @`
  <div class="head">
    <h1>Accounts</h1>
    @if(context.may(Role.ADMIN))
      !{var form = context.form("/console/accounts");}
      @template.form(form = form, layout = "row", content = @`
        @template.field(form = form, name = "name", label = "Name of a new account", required = true)
        <button class="primary">Create account</button>
      `)
    @endif
  </div>
  <section class="card flush">
    @if(page.data().isEmpty())
      <p class="empty">There is no account yet. An admin creates one to get an API key.</p>
    @else
      <table>
        <thead><tr><th>Name</th><th>Id</th><th>Keys</th><th>Created</th></tr></thead>
        <tbody>
        @for(var account : page.data())
          <tr>
            <td class="strong"><a href="/console/accounts/${account.id()}">${account.name()}</a></td>
            <td class="code tight">${account.id()}</td>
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
