@import java.time.Instant
@param Delays delays
@param Instant now
@for(var delay : delays.all())
  <div class="note delay ${Delays.isPause(delay) ? "warn" : "bad"}">@template.delay(delay = delay, now = now)</div>
@endfor
