@import dev.payonce.outbox.Delay
@import java.time.Instant
@param Delay delay
@param Instant now
<p>
  <strong>${Delays.title(delay.cause())}</strong> since ${Formats.time(delay.since())}, for ${Formats.span(delay.since(), now)}:
  ${Formats.sentence(delay.reason())} That lasts until ${Delays.end(delay.cause())}.
</p>
