@param PageContext context
<input type="hidden" name="_csrf" value="${context.csrf()}">
