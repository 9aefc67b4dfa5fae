@param PageContext visit
@param String path
@param String label
@param String confirm = null
<form method="post" action="${path}" data-confirm="${confirm}">
  @template.csrf(visit = visit)
  <button class="${confirm == null ? null : "danger"}">${label}</button>
</form>
