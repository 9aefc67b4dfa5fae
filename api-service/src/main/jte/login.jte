@param PageContext context
@param LoginForm form
@param String reason
@param Boolean singleSignOn
!{boolean unsent = form.unsentTo() != null;}
@template.document(title = "Log in", content = @`
  <main class="alone card">
    <h1 class="brand"><img src="/console/assets/icon.svg" alt="" width="28" height="28">Payonce</h1>
    <p class="muted">The console for operators.</p>
    @if(!reason.isEmpty())
      <p class="note bad" role="alert">${reason}</p>
    @elseif(context.flash() != null)
      <p class="note ${context.flash().tone}" role="status">${context.flash().text}</p>
    @endif
    <form class="stack" method="post" action="/console/login">
      @template.csrf(context = context)
      <input type="hidden" name="next" value="${form.next()}">
      @if(unsent)
        @template.unsent(form = form)
      @endif
      <label>User <input name="username" value="${form.user()}" autocomplete="username" autocapitalize="none" required autofocus="${form.user().isEmpty()}"></label>
      <label>Password <input type="password" name="password" autocomplete="current-password" required autofocus="${!form.user().isEmpty()}"></label>
      <button class="primary">Log in</button>
    </form>
    @if(singleSignOn && unsent)
      <form class="stack" method="post" action="${form.unsentTo()}">
        @template.csrf(context = context)
        @template.unsent(form = form)
        <p class="muted">Or <a href="${SignOnPages.link(form.next())}" target="_blank">use single sign-on in a new tab</a>, and then come back here.</p>
        <button>Back to what I entered</button>
      </form>
    @elseif(singleSignOn)
      <a class="button" href="${SignOnPages.link(form.next())}">Use single sign-on</a>
    @endif
  </main>
`)
