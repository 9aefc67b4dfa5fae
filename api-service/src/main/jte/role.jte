@import dev.payonce.core.operators.Role
@param FormView form
@param Role initial
<fieldset class="choices">
  <legend>Role</legend>
  @for(Role role : Role.values())
    <label>
      <input type="radio" name="role" value="${role.label()}" checked="${form.isChosen("role", role.label(), role == initial)}">
      <strong>${role.label()}</strong> <span class="muted">${OperatorPages.describe(role)}</span>
    </label>
  @endfor
  @template.reason(form = form, name = "role")
</fieldset>
