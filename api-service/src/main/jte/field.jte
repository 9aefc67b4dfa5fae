@param FormView form
@param String name
@param String label
@param String type = "text"
@param String value = null
@param String placeholder = null
@param String autocomplete = "off"
@param String inputMode = null
@param boolean required = false
!{boolean refused = form.reason(name) != null;}
<div class="field grow">
  <label>${label}
    <input type="${type}" name="${name}" value="${type.equals("password") ? null : form.value(name, value)}"
           placeholder="${placeholder}" autocomplete="${autocomplete}" inputmode="${inputMode}" required="${required}"
           autofocus="${refused}" aria-invalid="${refused ? "true" : null}" aria-describedby="${refused ? form.reasonId(name) : null}">
  </label>
  @template.reason(form = form, name = name)
</div>
