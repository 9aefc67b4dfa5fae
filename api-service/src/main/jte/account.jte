@import dev.payonce.core.accounts.Accounts
@import java.util.List
@param PageContext context
@param Accounts.Account account
@param List<Accounts.Key> keys
@param String secret
!{String path = "/console/accounts/" + account.id();}
@template.layout(context = context, title = account.name(), content = @`
  <div class="head">
    <div>
      <h1>${account.name()}</h1>
      <p class="code muted">${account.id()}</p>
    </div>
    <div class="row">
      <a class="button" href="${Formats.payments("account", account.id())}">Its payments</a>
      @template.action(context = context, path = path + "/keys", label = "Add a key")
    </div>
  </div>
  @if(!secret.isEmpty())
    <div class="note good" role="status">
      <p><strong>Copy this key now.</strong> Only its hash is stored, so it cannot be shown again.</p>
      @template.copy(id = "secret", text = secret, focus = true)
    </div>
  @endif
  <section class="card flush">
    <h2>API keys</h2>
    <table>
      <thead><tr><th>Id</th><th>State</th><th>Created</th><th>Payments</th><th class="number">Revoked</th></tr></thead>
      <tbody>
      @for(var key : keys)
        <tr>
          <td class="code">${key.id()}</td>
          <td class="tight">@template.badge(state = key.revokedAt() == null ? "active" : "revoked")</td>
          <td class="tight muted">${Formats.time(key.createdAt())}</td>
          <td class="tight"><a href="${Formats.payments("q", key.id())}">Made with it</a></td>
          <td class="number muted">
            @if(key.revokedAt() == null)
              @template.action(context = context, path = path + "/keys/" + key.id() + "/revoke", label = "Revoke", confirm = "Revoke this key? Whoever uses it will be refused.")
            @else
              ${Formats.time(key.revokedAt())}
            @endif
          </td>
        </tr>
      @endfor
      </tbody>
    </table>
  </section>
`)
