@import dev.payonce.core.operations.Attention
@import dev.payonce.core.operators.Role
@param PageContext context
@param Attention.Item item
!{String payment = Formats.link(item.paymentId());}
@if(item.finding() != null)
  @if(context.may(Role.FINANCE))
    !{var form = context.form("/console/findings/" + item.id() + "/resolve");}
    @template.form(form = form, layout = "row", content = @`
      @template.field(form = form, name = "note", label = "What was done")
      <button>Mark resolved</button>
    `)
  @endif
@elseif(item.kind().equals("gateway") && context.may(Role.ADMIN))
  @if(item.id().equals("key"))
    @template.action(context = context, path = "/console/gateway/accept-key", label = "Accept this key", confirm = "Go on with this key? If it belongs to the wrong account, the waiting payments will fail or be charged there.")
  @elseif(item.id().endsWith("pause"))
    <a class="button" href="/console#switches">Go to the pause</a>
  @endif
@elseif(payment != null && context.may(Role.SUPPORT))
  @if(item.kind().equals("unknown"))
    @template.action(context = context, path = payment + "/sync", label = "Sync with gateway")
  @else
    @template.action(context = context, path = payment + "/retry", label = "Retry now")
  @endif
  @if(item.resendable() && context.may(Role.ADMIN))
    @template.action(context = context, path = "/console/refunds/" + item.id() + "/resend", label = "Send again", confirm = "Send this refund again? If the gateway still completes the first send, the money is refunded twice.")
  @endif
@endif
