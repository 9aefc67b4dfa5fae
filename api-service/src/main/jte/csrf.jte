@param PageContext visit
<input type="hidden" name="_csrf" value="${visit.csrf()}">
