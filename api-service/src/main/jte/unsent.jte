@param LoginForm form
<input type="hidden" name="${LoginForm.UNSENT_TO}" value="${form.unsentTo()}">
@for(var field : form.unsentFields())
  <input type="hidden" name="${field.getKey()}" value="${field.getValue()}">
@endfor
