@import dev.payonce.core.operations.RecentActivity.Slice
@import dev.payonce.outbox.LaneSwitches
@param PageContext context
@param OverviewPage.Model model
!{var gateway = model.gateway();}
@template.layout(context = context, title = "Overview", content = @`
  <div id="figures" class="stack" data-live>
    <div class="head">
      <h1>Overview</h1>
      <span class="key good">Live, as of ${Formats.clock(model.now())}</span>
    </div>
    @if(model.restore().isPresent())
      !{var restore = model.restore().get();}
      <p class="note bad">
        The database has lost commits since ${Formats.time(restore.lostFrom())}.
        ${restore.status().equals("repairing") ? "No money moves while that is repaired." : "Older payments that had not started are held until the restore is released."}
        <a href="/console/attention">See the restore</a>
      </p>
    @endif
    @if(gateway.state().equals("down"))
      <p class="note bad">The gateway is down, and payments wait. ${gateway.lastError()}</p>
    @elseif(gateway.state().equals("paused"))
      <p class="note warn">No money moves. ${gateway.reason() == null ? "An operator has paused it." : gateway.reason()}</p>
    @endif
    !{long waiting = model.attention().map(report -> report.total()).orElse(0L);}
    @if(waiting > 0)
      <p class="note warn"><a href="/console/attention">${Formats.number(waiting)} ${waiting == 1 ? "thing needs" : "things need"} attention</a></p>
    @endif
    <dl class="tiles">
      <div class="card"><dt>Accepted</dt><dd class="big">${model.sum(Slice::accepted)}</dd><dd>${model.period()}</dd></div>
      <div class="card"><dt>Succeeded</dt><dd class="big">${model.sum(Slice::succeeded)}</dd><dd>${model.sum(Slice::failed)} failed</dd></div>
      <div class="card"><dt>Backlog</dt><dd class="big">${Formats.number(gateway.backlog())}</dd><dd>${Formats.number(gateway.scheduled())} more due later</dd></div>
      <div class="card">
        <dt>Oldest waiting</dt>
        <dd class="big">${gateway.oldestDueAt() == null ? "None" : Formats.span(gateway.oldestDueAt(), model.now())}</dd>
        <dd>${gateway.oldestDueAt() == null ? "nothing is overdue" : "due at " + Formats.clock(gateway.oldestDueAt())}</dd>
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
          @if(gateway.paused())
            @template.fact(name = "Paused", value = "bulk".equals(gateway.pausedPriority()) ? "Bulk payments" : "All money movement")
          @endif
          @template.fact(name = "Reason", value = gateway.reason())
          @template.fact(name = "Last error", value = gateway.lastError())
        </dl>
      </div>
      <div id="switches" class="stack" data-live>
        <form class="row" method="post" action="/console/gateway/rate">
          @template.csrf(context = context)
          <label class="grow">Requests a second, 0 for no limit
            <input type="number" name="rate" min="0" max="${LaneSwitches.MAX_RATE}" value="${gateway.rate()}" required>
          </label>
          <button>Set rate</button>
        </form>
        @if(!"all".equals(gateway.pausedPriority()))
          <form class="row" method="post" action="/console/gateway/pause">
            @template.csrf(context = context)
            <label class="grow">Reason for a pause <input name="reason" maxlength="1000"></label>
            <button class="danger">Pause all</button>
            @if(!gateway.paused())
              <button name="priority" value="bulk">Pause bulk</button>
            @endif
          </form>
        @endif
        @if(gateway.paused())
          <form method="post" action="/console/gateway/resume">
            @template.csrf(context = context)
            <button class="primary">Resume</button>
          </form>
        @endif
      </div>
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
              <span class="muted">${batch.timeLeft().map(left -> "about " + Formats.span(left) + " left").orElse("not moving")}</span>
            </div>
            <progress value="${batch.done()}" max="${batch.total()}" aria-label="Progress"></progress>
            <span class="muted">${Formats.number(batch.done())} of ${Formats.number(batch.total())} done, ${Formats.number(batch.unpaid())} of them failed or canceled</span>
          </div>
        @else
          <p class="empty">No batch is running.</p>
        @endfor
      @endif
    </section>
  </div>
`)
