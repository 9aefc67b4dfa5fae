@param PageContext context
@param Boolean wrong
@param String next
@template.document(title = "Log in", content = @`
  <main class="alone card">
    <h1 class="brand"><img src="/console/assets/icon.svg" alt="" width="28" height="28">Payonce</h1>
    <p class="muted">The console for operators.</p>
    @if(wrong)
      <p class="note bad" role="alert">The user or the password is wrong.</p>
    @endif
    <form class="stack" method="post" action="/console/login">
      @template.csrf(context = context)
      <input type="hidden" name="next" value="${next}">
      <label>User <input name="username" autocomplete="username" autocapitalize="none" required autofocus></label>
      <label>Password <input type="password" name="password" autocomplete="current-password" required></label>
      <button class="primary">Log in</button>
    </form>
  </main>
`)
