@import dev.payonce.core.operators.Role
@import dev.payonce.core.restores.Restores
@import java.time.Instant
@param PageContext context
@param Restores.View restore
@param Instant now
!{boolean repairing = restore.status().equals("repairing");}
<li>
  <div class="grow stack">
    <p><span class="code">${restore.id()}</span> @template.badge(state = restore.status())</p>
    <dl class="facts">
      @template.fact(name = "Lost", value = "What was committed after " + Formats.time(restore.lostFrom()) + ", until the database came back")
      @template.fact(name = "Noticed", value = Formats.time(restore.detectedAt()) + ", " + Formats.span(restore.detectedAt(), now) + " ago. " + restore.reason())
      @if(!repairing)
        @template.fact(name = "Adopted", value = Formats.count(restore.adopted(), "confirmed intent") + " that the database lacked")
        @template.fact(name = "Held", value = Formats.count(restore.held(), "payment") + " that had not started")
      @endif
    </dl>
    @if(repairing)
      <p>A worker is reading what happened at the gateway. No money moves until it has finished.</p>
    @else
      <div>
        <p>New payments go on. The held ones wait, because their cancels may be among what was lost. Before you release them:</p>
        <ol>
          <li>Repeat the lost period's cancels, batch cancels, pauses, resumes, key revocations and changes to operators. An operator who was removed then can log in again.</li>
          <li>Have clients send that period's requests again, with the same idempotency keys, but not the payments that they saw end canceled or failed.</li>
        </ol>
      </div>
    @endif
  </div>
  @if(!repairing && context.may(Role.ADMIN))
    @template.action(context = context, path = "/console/restores/" + restore.id() + "/release", label = "Release", confirm = "Release the held payments? Each one that has not been canceled again will be charged.")
  @endif
</li>
