@param LoginForm form
@for(var field : form.unsentFields())
  <input type="hidden" name="${field.getKey()}" value="${field.getValue()}">
@endfor
