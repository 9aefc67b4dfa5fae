@import dev.payonce.core.operators.Role
@param PageContext context
@param PaymentPage.Model model
!{var payment = model.owned().payment(); var refunds = model.history().refunds(); long left = payment.balance().refundable();}
<section id="refunds" class="card flush" data-live>
  <h2>Refunds</h2>
  @if(refunds.isEmpty())
    <p class="empty">None.</p>
  @else
    <table>
      <thead><tr><th class="number">Amount</th><th>Status</th><th>Refund</th><th>Accepted</th></tr></thead>
      <tbody>
      @for(var refund : refunds)
        <tr>
          <td class="number strong">${Formats.money(refund.money())}</td>
          <td class="tight">@template.badge(state = refund.status())</td>
          <td>
            <p class="code">${refund.id().toString()}</p>
            <p class="muted">${refund.failure() != null ? Timeline.reason(refund.failure()) : refund.idempotencyKey() == null ? "Made at the gateway" : refund.reason()}</p>
          </td>
          <td class="tight muted">${Formats.time(refund.createdAt())}</td>
        </tr>
      @endfor
      </tbody>
    </table>
    @if(model.isCut(refunds))
      <p class="more">Only the latest ${refunds.size()} are shown.</p>
    @endif
  @endif
  @if(left > 0 && context.may(Role.SUPPORT))
    !{var form = context.form(PaymentPage.path(payment.id()) + "/refund");}
    @template.form(form = form, layout = "row more", content = @`
      @template.field(form = form, name = "amount", label = "Amount to refund, in " + payment.request().money().currency(), inputMode = "decimal", placeholder = "All " + new Amounts(payment).format(left) + " that is left")
      <button>Refund…</button>
    `)
  @endif
</section>
