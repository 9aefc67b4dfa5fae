@param FormView form
@param String name
@if(form.reason(name) != null)
  <p id="${form.reasonId(name)}" class="reason">${form.reason(name)}</p>
@endif
