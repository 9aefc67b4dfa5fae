@import dev.payonce.outbox.Pause
@param PageContext context
@param Pause pause
@param Delays delays
!{boolean all = pause == Pause.ALL; var current = delays.of(pause);}
@if(current.isEmpty())
  !{var form = context.form("/console/gateway/pause/" + pause);}
  !{String question = all ? "Pause all charges, captures and refunds, of every account?" : "Pause the bulk payments of every account?";}
  @template.form(form = form, layout = "row", confirm = question, content = @`
    @template.field(form = form, name = "reason", label = all ? "Reason to pause everything" : "Reason to pause bulk payments")
    <button class="danger">Pause ${pause.toString()}</button>
  `)
@else
  !{String question = "End this pause? What only it holds back is charged at once. Its reason: " + current.get().reason();}
  @template.form(form = context.form("/console/gateway/resume/" + pause), layout = "head", confirm = question, content = @`
    <input type="hidden" name="since" value="${current.get().since().toString()}">
    <p class="grow"><strong>${Delays.title(current.get().cause())}:</strong> ${current.get().reason()}</p>
    <button class="primary">Resume ${pause.toString()}</button>
  `)
@endif
