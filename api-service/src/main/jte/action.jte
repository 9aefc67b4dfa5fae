@param PageContext context
@param String path
@param String label
@param String confirm = null
@template.form(form = context.form(path), confirm = confirm, content = @`
  <button class="${confirm == null ? null : "danger"}">${label}</button>
`)
