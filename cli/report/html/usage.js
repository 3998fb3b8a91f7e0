// The charts of what --monitor recorded.

const usageCharts = [
  {title: 'CPU', unit: '% of one core', keys: /^cpu_/},
  {
    title: 'GPU load',
    unit: data.usage.estimated ? '%, estimated from timed frames' : '%',
    keys: /^(gpu_percent$|engine:)/,
    most: 100,
  },
  {title: 'Memory in use', unit: 'MiB', keys: /^(gpu_memory|resident)_bytes$/, divisor: 2 ** 20},
  {title: 'GPU clock', unit: 'MHz', keys: /^frequency_mhz$/},
  {title: 'GPU power', unit: 'W', keys: /^power_w$/},
  {title: 'GPU voltage', unit: 'V', keys: /^voltage_v$/},
]
  .map((chart, i) => ({
    ...chart,
    id: `usage-${i}`,
    series: data.usage.series
      .filter(series => chart.keys.test(series.key))
      .map((series, at) => ({
        title: series.title.replace(/ (%|bytes|MHz|W|V)$/, ''),
        colour: palette[at] ?? otherColour,
        values: series.values.map(value => (value === null ? null : value / (chart.divisor ?? 1))),
      })),
  }))
  .filter(chart => chart.series.length);

// A level for each period, and a gap where the figure is unknown.
function steps({x, y}, series) {
  const edge = i => x(i < 0 ? 0 : placeOf(data.usage.frames[i] + 1));
  const path = series.values.map((value, i) => {
    if (value === null) return '';
    const joins = (series.values[i - 1] ?? null) !== null;
    return `${joins ? 'V' : `M${edge(i - 1)},`}${y(value)}H${edge(i)}`;
  });
  return svg(
    'path',
    {class: 'line', style: `stroke: ${series.colour}`, d: path.join('')},
    svg('title', {}, series.title),
  );
}

function layOutUsage() {
  byId('usage').hidden = !usageCharts.length;
  for (const {id, title, unit, series} of usageCharts) {
    const legend = series.length > 1 ? series.map(one => swatch(one.colour, one.title)) : [];
    byId('usage').append(
      html('h2', {}, title, html('small', {}, unit), html('small', {class: 'legend'}, ...legend)),
      html('div', {id, class: 'chart', 'aria-label': title}),
    );
  }
}

function drawUsage() {
  for (const {id, series, most} of usageCharts)
    drawChart(
      id,
      {height: 100, most: Math.max(most ?? 0, ...series.flatMap(one => one.values))},
      scales => [...series.map(one => steps(scales, one)), ...markLines(scales, false)],
    );
}
