@import dev.payonce.core.operators.Operator
@param PageContext context
@param Operator.Stored operator
@param Boolean singleSignOn
!{String path = "/console/operators/" + operator.id();}
!{var form = context.form(path);}
@template.layout(context = context, title = operator.name(), content = @`
  <div class="head">
    <div>
      <h1>${operator.name()}</h1>
      <p class="code muted">${operator.id()}</p>
    </div>
    <div class="row">
      @if(operator.hasPassword())
        @template.action(context = context, path = path + "/remove-password", label = "Remove password", confirm = "Remove the password? Their sessions end, and only single sign-on can let them in.")
      @endif
      @template.action(context = context, path = path + "/remove", label = "Remove operator", confirm = "Remove " + operator.name() + "? Their sessions and scripts stop working at once.")
    </div>
  </div>
  <div class="columns even">
    @template.form(form = form, layout = "card stack", content = @`
      @template.field(form = form, name = "name", label = "Name", value = operator.name(), required = true)
      @template.role(form = form, initial = operator.role())
      @template.field(form = form, name = "new_password", label = "New password", type = "password", autocomplete = "new-password", placeholder = "Leave empty for no change")
      <p class="muted">A new role holds at once. A new name or password ends their sessions.</p>
      <div><button class="primary">Save</button></div>
    `)
    <div class="stack">
      <dl class="card facts">
        @template.fact(name = "Logs in with", value = OperatorPages.loginsOf(operator, singleSignOn))
        @template.fact(name = "Added", value = Formats.time(operator.createdAt()))
      </dl>
    </div>
  </div>
`)
