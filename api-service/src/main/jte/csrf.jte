@param Visit visit
<input type="hidden" name="_csrf" value="${visit.csrf()}">
