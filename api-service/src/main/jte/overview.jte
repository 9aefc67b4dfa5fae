@import dev.payonce.core.batches.BatchReports
@import dev.payonce.core.operations.RecentActivity.Slice
@import dev.payonce.core.operators.Role
@import dev.payonce.outbox.Pause
@param PageContext context
@param OverviewPage.Model model
!{var gateway = model.gateway();}
@template.layout(context = context, title = "Overview", content = @`
  <div id="figures" class="stack" data-live>
    <div class="head">
      <h1>Overview</h1>
      <span class="key good"><span id="live">Live</span>, as of ${Formats.clock(model.now())}</span>
    </div>
    @if(model.restore().isPresent())
      !{var restore = model.restore().get();}
      <p class="note bad">
        The database has lost commits since ${Formats.time(restore.lostFrom())}.
        ${restore.status().equals("repairing") ? "No money moves while that is repaired." : "Older payments that had not started are held until the restore is released."}
        <a href="/console/attention">See the restore</a>
      </p>
    @endif
    @template.delays(delays = model.delays(), now = model.now())
    !{long waiting = model.attention().map(report -> report.total()).orElse(0L);}
    @if(waiting > 0)
      <p class="note warn"><a href="/console/attention">${Formats.number(waiting)} ${waiting == 1 ? "thing needs" : "things need"} attention</a></p>
    @endif
    <dl class="tiles">
      <div class="card"><dt>Accepted</dt><dd class="big">${model.sum(Slice::accepted)}</dd><dd>${model.period()}</dd></div>
      <div class="card"><dt>Succeeded</dt><dd class="big">${model.sum(Slice::succeeded)}</dd><dd>${model.sum(Slice::failed)} failed in that time</dd></div>
      <div class="card"><dt>Backlog</dt><dd class="big">${Formats.number(gateway.backlog())}</dd><dd>${Formats.number(gateway.scheduled())} more due later</dd></div>
      <div class="card">
        <dt>Oldest waiting</dt>
        <dd class="big">${gateway.oldestDueAt() == null ? "None" : Formats.span(gateway.oldestDueAt(), model.now())}</dd>
        <dd>${gateway.oldestDueAt() == null ? "nothing is overdue" : "since " + Formats.time(gateway.oldestDueAt())}</dd>
      </div>
    </dl>
    <div class="charts">
      @for(var chart : Chart.of(model.slices()))
        @template.chart(chart = chart)
      @endfor
    </div>
  </div>
  <div class="columns even">
    <section class="card stack" aria-labelledby="gateway">
      <div id="state" class="stack" data-live>
        <div class="head"><h2 id="gateway">Gateway</h2>@template.badge(state = gateway.state())</div>
        <dl class="facts">
          @template.fact(name = "Rate", value = gateway.rate() == 0 ? "No limit" : Formats.number(gateway.rate()) + " requests a second")
          @if(gateway.currentRate() != null && gateway.currentRate() != gateway.rate())
            @template.fact(name = "Slowed to", value = Formats.number(gateway.currentRate()) + " requests a second")
          @endif
          @template.fact(name = "Last error", value = gateway.lastError())
        </dl>
      </div>
      @if(context.may(Role.ADMIN))
        <div id="switches" class="stack" data-live>
          !{var rate = context.form("/console/gateway/rate");}
          @template.form(form = rate, layout = "row", content = @`
            @template.field(form = rate, name = "rate", label = "Requests a second, 0 for no limit", value = String.valueOf(gateway.rate()), inputMode = "numeric", required = true)
            <button>Set rate</button>
          `)
          @for(var pause : Pause.values())
            @template.pause(context = context, pause = pause, delays = model.delays())
          @endfor
        </div>
      @endif
    </section>
    <section id="batches" class="card stack" data-live>
      <h2>Running batches</h2>
      @if(model.batches().isEmpty())
        <p class="empty">Counting…</p>
      @else
        @for(var batch : model.batches().get())
          <div class="batch">
            <div class="head">
              <span><a href="${Formats.payments("q", batch.batch(), "account", batch.accountId())}">${batch.batch()}</a> <span class="muted">${batch.accountName()}</span></span>
              <span class="muted">${model.delays().timeLeft(batch)}</span>
            </div>
            <progress value="${batch.done()}" max="${batch.total()}" aria-label="Progress"></progress>
            <span class="muted">${Formats.number(batch.done())} of ${Formats.number(batch.total())} done, ${Formats.number(batch.unpaid())} of them failed or canceled</span>
          </div>
        @else
          <p class="empty">No batch is running.</p>
        @endfor
        @if(model.batches().get().size() == BatchReports.MAX_RUNNING)
          <p class="muted">These are the ${BatchReports.MAX_RUNNING} that have been due the longest.</p>
        @endif
      @endif
    </section>
  </div>
`)
