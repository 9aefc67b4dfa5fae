@param String id
@param String text
@param boolean focus = false
<div class="copy">
  <span id="${id}" class="code">${text}</span>
  <button type="button" data-copy="${id}" autofocus="${focus}" aria-live="polite">Copy</button>
</div>
