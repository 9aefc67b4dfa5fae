@param Object state
<span class="badge ${state.toString()}">${state.toString()}</span>
