@import dev.payonce.core.search.OwnedPayment
@param OwnedPayment owned
@param RelatedPayments related
!{String customer = owned.payment().request().customer(); String reference = owned.payment().request().labels().reference();}
<section id="related" class="card flush">
  <h2>${customer == null ? "Other payments with this reference" : "This customer's other payments"}</h2>
  @if(!related.shown().isEmpty())
    <table>
      <tbody>
      @for(var other : related.shown())
        <tr>
          <td>@template.amount(payment = other)</td>
          <td>
            @template.badge(state = other.status())
            @if(reference != null && reference.equals(other.request().labels().reference()))<small>same reference</small>@endif
          </td>
          <td class="number"><a href="${PaymentPage.path(other.id())}">${Formats.time(other.createdAt())}</a></td>
        </tr>
      @endfor
      </tbody>
    </table>
  @elseif(!related.more())
    <p class="empty">None.</p>
  @endif
  @if(related.more())
    <p class="more">There are more. <a href="${Formats.payments("q", customer == null ? reference : customer, "account", owned.accountId())}">Show all</a></p>
  @endif
</section>
