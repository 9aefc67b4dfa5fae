@import gg.jte.Content
@param FormView form
@param String layout = null
@param String confirm = null
@param Content content
<%-- Every form that changes something. It takes effect once, and if it is refused, its page is shown again. --%>
<form class="${layout}" method="post" action="${form.action()}" data-confirm="${confirm}" data-refused="${form.refused() == null ? null : "true"}">
  @template.csrf(context = form.context())
  <input type="hidden" name="_page" value="${form.context().address()}">
  <input type="hidden" name="_once" value="${form.context().formToken()}">
  ${content}
</form>
