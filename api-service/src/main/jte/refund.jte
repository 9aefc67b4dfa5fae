@import dev.payonce.core.refunds.Refund
@import dev.payonce.core.search.OwnedPayment
@import java.util.Optional
@param PageContext context
@param OwnedPayment owned
@param RefundPage.Draft draft
@param Optional<Refund> made
!{var payment = owned.payment(); var amounts = new Amounts(payment); long left = payment.balance().refundable();}
!{String path = PaymentPage.path(payment.id()); String amount = amounts.format(draft.amount());}
@template.layout(context = context, title = "Refund", content = @`
  <section class="card stack narrow">
    @if(made.isPresent())
      <h1>Refund of ${Formats.money(made.get().money())} @template.badge(state = made.get().status())</h1>
      <p>This refund was confirmed at ${Formats.time(made.get().createdAt())}. To make another, start from the payment.</p>
    @else
      <h1>Refund ${amount}?</h1>
    @endif
    <dl class="facts">
      @template.fact(name = "Payment", value = payment.id().toString(), link = path, code = true)
      @template.fact(name = "Account", value = owned.accountName())
      @template.fact(name = "Customer", value = payment.request().customer())
      @template.fact(name = "Reference", value = payment.request().labels().reference())
      @template.fact(name = "Amount", value = amounts.main() + " " + amounts.meaning())
      @template.fact(name = "Refunds so far", value = amounts.refunds())
      @template.fact(name = "Left to refund", value = amounts.format(left))
      @if(made.isEmpty() && draft.amount() <= left)
        @template.fact(name = "Left after this", value = amounts.format(left - draft.amount()))
      @endif
    </dl>
    @if(made.isEmpty() && draft.amount() <= left)
      !{var form = context.form(path + "/refunds");}
      @template.form(form = form, layout = "stack", content = @`
        <input type="hidden" name="key" value="${draft.key()}">
        <input type="hidden" name="minor_units" value="${draft.amount()}">
        @template.field(form = form, name = "reason", label = "Reason, which the client sees", placeholder = "Optional")
        @if(RefundPage.blocksCard(form))
          <label><input type="checkbox" name="block"> Block this card and its email address at the gateway</label>
        @endif
        <p class="muted">The money goes back to the payment's card. That cannot be undone.</p>
        <div class="row">
          <button class="primary">Refund ${amount}</button>
          <a class="button" href="${path}">Do not refund</a>
        </div>
      `)
    @else
      @if(made.isEmpty())
        <p class="note warn">That is more than is left to refund by now.</p>
      @endif
      <div class="row"><a class="button" href="${path}">Back to the payment</a></div>
    @endif
  </section>
`)
