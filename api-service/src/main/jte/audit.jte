@import dev.payonce.api.http.Page
@import dev.payonce.core.operations.AuditLog
@param PageContext context
@param Page<AuditLog.Entry> page
@template.layout(context = context, title = "Audit log", content = @`
  <h1>Audit log</h1>
  <section class="card flush">
    <table class="audit">
      <thead><tr><th>When</th><th>Action</th><th>About</th><th>Result</th><th>Who</th></tr></thead>
      <tbody>
      @for(var entry : page.data())
        <tr>
          <td class="tight muted">${Formats.time(entry.actedAt())}</td>
          <td class="tight strong">${entry.action()}</td>
          <td>@if(Formats.link(entry.subject()) != null)<a class="code" href="${Formats.link(entry.subject())}">${entry.subject()}</a> @elseif(entry.subject() != null)<span class="code">${entry.subject()}</span> @endif${entry.detail()}</td>
          <td>${entry.result() == null ? "No answer: it may or may not have happened" : entry.result()}</td>
          <td class="muted">${entry.operator()}, ${entry.via()}, ${entry.address()}</td>
        </tr>
      @endfor
      </tbody>
    </table>
  </section>
  @if(page.nextCursor() != null)
    <nav class="pager" aria-label="Pages"><a class="button" rel="next" href="/console/audit?cursor=${page.nextCursor()}">Older</a></nav>
  @endif
`)
