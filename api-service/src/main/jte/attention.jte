@import dev.payonce.core.operations.Attention
@import dev.payonce.core.restores.Restores
@import java.time.Instant
@import java.util.List
@param PageContext context
@param Attention.Report report
@param List<Restores.View> restores
@param Instant now
@template.layout(context = context, title = "Needs attention", content = @`
  <h1>Needs attention</h1>
  @if(report.total() == 0)
    <p class="card empty">Nothing needs a person: no restore, pause, gateway problem, old unknown outcome, failing work, open finding or failing endpoint.</p>
  @endif
  @if(!restores.isEmpty())
    <section class="card flush">
      <h2>${AttentionPage.heading("restore")}</h2>
      <ul class="items">
        @for(var restore : restores)
          @template.restore(context = context, restore = restore, now = now)
        @endfor
      </ul>
    </section>
  @endif
  @for(String kind : Attention.KINDS)
    !{var items = report.of(kind); long count = report.counts().get(kind);}
    @if(count > 0 && !kind.equals("restore"))
      !{boolean sharedAdvice = AttentionPage.shareAdvice(items);}
      <section class="card flush">
        <h2>${AttentionPage.heading(kind)} <span class="badge unknown">${Formats.number(count)}</span></h2>
        @if(sharedAdvice)
          <p class="advice">${items.getFirst().advice()}</p>
        @endif
        <ul class="items">
          @for(var item : items)
            !{String link = Formats.link(item.paymentId());}
            <li>
              <div class="grow">
                <p>
                  @if(item.finding() != null)
                    <strong>${item.finding().replace('_', ' ')}</strong>
                    <span class="code">${item.gatewayReference()}</span>
                  @endif
                  !{String name = item.finding() == null ? item.id() : item.paymentId();}
                  @if(kind.equals("gateway"))
                    <strong>${AttentionPage.gatewayProblem(item.id())}</strong>
                  @elseif(link == null || "missing_here".equals(item.finding()))
                    <span class="code">${name}</span>
                  @else
                    <a class="code" href="${link}">${name}</a>
                  @endif
                </p>
                <p>${item.reason()}</p>
                <p class="muted">
                  Since ${Formats.time(item.since())}, ${Formats.span(item.since(), now)} ago.
                  @if(item.failures() != null && item.failures() > 0)
                    ${Formats.number(item.failures())} ${item.failures() == 1 ? "try has" : "tries in a row have"} failed.
                  @endif
                  @if(item.nextTryAt() != null)
                    The next is ${item.nextTryAt().isAfter(now) ? "at " + Formats.time(item.nextTryAt()) : "due"}.
                  @endif
                </p>
                @if(!sharedAdvice)
                  <p>${item.advice()}</p>
                @endif
              </div>
              @template.remedy(context = context, item = item)
            </li>
          @endfor
          @if(count > items.size())
            <li class="muted">These are the oldest ${items.size()}.</li>
          @endif
        </ul>
      </section>
    @endif
  @endfor
`)
