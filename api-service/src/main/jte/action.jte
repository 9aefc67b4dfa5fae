@param HtmlPage.PageContext context
@param String path
@param String label
@param String confirm = null
<form method="post" action="${path}" data-confirm="${confirm}">
  @template.csrf(context = context)
  <button class="${confirm == null ? null : "danger"}">${label}</button>
</form>
