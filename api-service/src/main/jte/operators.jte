@import dev.payonce.api.http.Page
@import dev.payonce.api.logins.Passwords
@import dev.payonce.core.operators.Operator
@import dev.payonce.core.operators.Role
@param PageContext context
@param Page<Operator.Stored> page
@param Operator fromEnvironment
@param Boolean singleSignOn
!{var form = context.form("/console/operators");}
@template.layout(context = context, title = "Operators", content = @`
  <h1>Operators</h1>
  <div class="columns">
    <div class="stack">
      <section class="card flush">
        <table>
          <thead><tr><th>Name</th><th>Role</th><th>Logs in with</th><th>Added</th></tr></thead>
          <tbody>
          <tr>
            <td class="strong">${fromEnvironment.name()}</td>
            <td class="tight">@template.badge(state = fromEnvironment.role().label())</td>
            <td class="tight muted">Password</td>
            <td class="tight muted">By PAYONCE_ADMIN_USER</td>
          </tr>
          @for(var operator : page.data())
            <tr>
              <td class="strong"><a href="/console/operators/${operator.id()}">${operator.name()}</a></td>
              <td class="tight">@template.badge(state = operator.role().label())</td>
              <td class="tight muted">${OperatorPages.loginsOf(operator, singleSignOn)}</td>
              <td class="tight muted">${Formats.time(operator.createdAt())}</td>
            </tr>
          @endfor
          </tbody>
        </table>
      </section>
      @if(page.nextCursor() != null)
        <nav class="pager" aria-label="Pages"><a class="button" rel="next" href="/console/operators?cursor=${page.nextCursor()}">Next</a></nav>
      @endif
    </div>
    <div class="stack">
      @template.form(form = form, layout = "card stack", content = @`
        <h2>Add an operator</h2>
        @template.field(form = form, name = "name", label = singleSignOn ? "Name, or e-mail address for single sign-on" : "Name", required = true)
        @template.role(form = form, initial = Role.VIEWER)
        @template.field(form = form, name = "new_password", type = "password", autocomplete = "new-password", required = !singleSignOn,
            label = singleSignOn ? "Password, if any" : "Password", placeholder = "At least " + Passwords.MIN_CHARACTERS + " characters")
        <div><button class="primary">Add operator</button></div>
      `)
    </div>
  </div>
`)
