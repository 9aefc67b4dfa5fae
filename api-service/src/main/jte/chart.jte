@param Chart chart
<figure class="card chart">
  <figcaption>
    <h2>${chart.title()}</h2>
    @for(var key : chart.legend())
      <span class="key ${key.tone()}">${key.label()}</span>
    @endfor
  </figcaption>
  <div class="plot">
    <div class="y" aria-hidden="true"><span>${chart.top()}</span><span>${chart.middle()}</span><span>0</span></div>
    <svg viewBox="0 0 ${Chart.WIDTH} 100" preserveAspectRatio="none" role="img" aria-label="${chart.title()} in the last 10 minutes">
      @if(chart.uncounted() > 0)
        <rect class="uncounted" width="${chart.uncounted() * Chart.STEP}" height="100"><title>Not counted yet</title></rect>
      @endif
      <path d="M0 0H${Chart.WIDTH}M0 50H${Chart.WIDTH}M0 100H${Chart.WIDTH}"></path>
      @for(var bar : chart.bars())
        <rect class="${bar.tone()}" x="${bar.x()}" y="${bar.y()}" width="${Chart.STEP - 2}" height="${bar.height()}"><title>${bar.label()}</title></rect>
      @endfor
    </svg>
    <div class="x" aria-hidden="true"><span>10 min ago</span><span>5 min</span><span>now</span></div>
  </div>
</figure>
