@param String name
@param String value
@param String link = null
@param boolean code = false
@if(value != null && !value.isEmpty())
  <dt>${name}</dt>
  <dd class="${code ? "code" : null}">@if(link == null)${value}@else<a href="${link}">${value}</a>@endif</dd>
@endif
