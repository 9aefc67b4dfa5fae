@import dev.payonce.api.logins.Passwords
@import dev.payonce.core.operators.Operator
@param PageContext context
@param Operator self
!{var form = context.form("/console/profile/password");}
@template.layout(context = context, title = self.name(), content = @`
  <div>
    <h1>${self.name()}</h1>
    <p class="muted">@template.badge(state = self.role().label()) ${OperatorPages.describe(self.role())}</p>
  </div>
  <div class="columns even">
    @if(!(self instanceof Operator.Stored stored))
      <p class="card">Your password is the variable PAYONCE_ADMIN_PASSWORD, and changes only with it.</p>
    @elseif(!stored.hasPassword())
      <p class="card">You log in with single sign-on, and have no password here.</p>
    @else
      @template.form(form = form, layout = "card stack", content = @`
        <h2>Change your password</h2>
        @template.field(form = form, name = "present_password", label = "Present password", type = "password", autocomplete = "current-password", required = true)
        @template.field(form = form, name = "new_password", label = "New password", type = "password", autocomplete = "new-password", required = true, placeholder = "At least " + Passwords.MIN_CHARACTERS + " characters")
        @template.field(form = form, name = "repeated_password", label = "The same again", type = "password", autocomplete = "new-password", required = true)
        <p class="muted">This ends your sessions in every browser.</p>
        <div><button class="primary">Change password</button></div>
      `)
    @endif
  </div>
`)
