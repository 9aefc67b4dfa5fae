@import dev.payonce.core.payments.Payment
@param Payment payment
!{var amounts = new Amounts(payment);}
<span class="strong nowrap">${amounts.main()}</span>
<small>${amounts.meaning()}</small>
@if(!amounts.refunds().isEmpty())
  <small>${amounts.refunds()}</small>
@endif
