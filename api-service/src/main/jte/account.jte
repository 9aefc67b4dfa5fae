@import dev.payonce.core.accounts.Accounts
@import dev.payonce.core.accounts.Scope
@import dev.payonce.core.operators.Role
@import java.util.List
@param PageContext context
@param Accounts.Account account
@param List<Accounts.Key> keys
@param String secret
@param Boolean repeated
!{String path = "/console/accounts/" + account.id();}
!{var addKey = context.form(path + "/keys");}
!{var rename = context.form(path + "/rename");}
@template.layout(context = context, title = account.name(), content = @`
  <div class="head">
    <div>
      <h1>${account.name()}</h1>
      <p class="code muted">${account.id()}</p>
    </div>
    <a class="button" href="${Formats.payments("account", account.id())}">Its payments</a>
  </div>
  @if(!secret.isEmpty())
    <div class="note good" role="status">
      <p><strong>Copy this key now.</strong> Only its hash is stored, so it cannot be shown later.</p>
      @if(repeated)
        <p>The form was sent more than once, and has made this one key.</p>
      @endif
      @template.copy(id = "secret", text = secret, focus = true)
    </div>
  @endif
  <section class="card flush">
    <h2>API keys</h2>
    <table>
      <thead><tr><th>Key</th><th>State</th><th>Scopes</th><th>Use</th><th>Payments</th><th class="number">Revoked</th></tr></thead>
      <tbody>
      @for(var key : keys)
        <tr>
          <td class="whole">
            <p class="strong">${key.name()}</p>
            <p class="code">${key.id()}</p>
          </td>
          <td class="tight">@template.badge(state = key.revokedAt() == null ? "active" : "revoked")</td>
          <td class="words">${AccountPages.scopesOf(key)}</td>
          <td class="tight muted whole">
            <p>Created ${Formats.time(key.createdAt())}</p>
            <p>${key.lastUsedAt() == null ? "No use recorded" : "Last used " + Formats.time(key.lastUsedAt())}</p>
          </td>
          <td class="tight"><a href="${Formats.payments("q", key.id())}">Made with it</a></td>
          <td class="number muted">
            @if(key.revokedAt() != null)
              ${Formats.time(key.revokedAt())}
            @elseif(context.may(Role.ADMIN))
              @template.action(context = context, path = path + "/keys/" + key.id() + "/revoke", label = "Revoke", confirm = "Revoke this key? Whoever uses it will be refused.")
            @endif
          </td>
        </tr>
      @endfor
      </tbody>
    </table>
  </section>
  @if(context.may(Role.ADMIN))
    <div class="columns">
      @template.form(form = addKey, layout = "card stack", content = @`
        <h2>Add a key</h2>
        @template.field(form = addKey, name = "name", label = "Name of the key", placeholder = "What uses it")
        <fieldset class="choices">
          <legend>Scopes</legend>
          @for(Scope scope : Scope.values())
            <label>
              <input type="checkbox" name="scope_${scope.label()}" checked="${addKey.isChosen("scope_" + scope.label(), "on", true)}">
              <strong>${scope.label()}</strong> <span class="muted">${AccountPages.describe(scope)}</span>
            </label>
          @endfor
          @template.reason(form = addKey, name = "scopes")
        </fieldset>
        <div><button class="primary">Add a key</button></div>
      `)
      <div class="stack">
        @template.form(form = rename, layout = "card stack", content = @`
          <h2>Rename the account</h2>
          @template.field(form = rename, name = "name", label = "Name of the account", value = account.name(), required = true)
          <div><button>Rename</button></div>
        `)
      </div>
    </div>
  @endif
`)
