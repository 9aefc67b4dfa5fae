@param String first
@param String second
@if(first != null)<div title="${first}">${first}</div>@endif
@if(second != null)<small title="${second}">${second}</small>@endif
