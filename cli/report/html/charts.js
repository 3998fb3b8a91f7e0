// The charts over the run. They share one axis of bins and one selection.

const margin = {left: 44, top: 16, bottom: 20};

function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value || 1));
  return unit * ([1, 1.5, 2, 3, 4, 6, 8].find(step => step * unit >= value) ?? 10);
}

// Draws the axes, calls `draw` with the scales for the marks, and lets a drag select bins.
function drawChart(id, height, most, draw, onSelect) {
  const width = byId(id).clientWidth,
    top = roundUp(most),
    last = data.bins.length - 1;
  const step = (width - margin.left) / data.bins.length;
  const x = bin => margin.left + bin * step;
  const y = value => height - margin.bottom - (value / top) * (height - margin.top - margin.bottom);
  const chart = svg('svg', {width, height});
  for (const value of [0, top / 2, top]) {
    chart.append(
      svg('line', {class: 'rule', x1: margin.left, x2: width, y1: y(value), y2: y(value)}),
      svg('text', {x: margin.left - 6, y: y(value) + 4, 'text-anchor': 'end'}, count(value)),
    );
  }
  for (let bin = 0; bin <= last && x(bin) < width - 60; bin += Math.ceil(120 / step))
    chart.append(svg('text', {x: x(bin), y: height - 5}, count(data.bins[bin].first)));
  const band = svg('rect', {class: 'selection', y: y(top), height: y(0) - y(top)});
  chart.append(...draw({x, y, step, top}), band);

  const binAt = event =>
    Math.max(
      0,
      Math.min(
        last,
        Math.floor((event.clientX - chart.getBoundingClientRect().left - margin.left) / step),
      ),
    );
  const show = range =>
    fill(
      band,
      {
        x: x(range?.first ?? 0),
        width: range ? (range.last - range.first + 1) * step : 0,
      },
      [],
    );
  chart.onpointerdown = down => {
    const rangeTo = event => ({
      first: Math.min(binAt(down), binAt(event)),
      last: Math.max(binAt(down), binAt(event)),
    });
    chart.setPointerCapture(down.pointerId);
    chart.onpointermove = event => show(rangeTo(event));
    chart.onpointerup = event => {
      chart.onpointermove = chart.onpointerup = null;
      onSelect(rangeTo(event));
    };
  };
  byId(id).replaceChildren(chart);
  scrubFilm(byId(id));
  return show;
}

const framesTitle = bin =>
  bin.frames > 1 ? `frames ${bin.first}–${bin.last}` : `frame ${bin.first}`;
const column = ({x, y, step}, bin, from, to, attributes, title) =>
  svg(
    'rect',
    {
      x: x(bin),
      width: step > 6 ? step - 1 : step,
      y: y(to),
      height: y(from) - y(to),
      'shape-rendering': 'crispEdges',
      ...attributes,
    },
    svg('title', {}, `${framesTitle(data.bins[bin])}: ${title}`),
  );

function curve({x, y}, pick) {
  const points = data.bins.flatMap((bin, i) =>
    pick(bin) === null ? [] : `${x(i + 0.5)},${y(pick(bin))}`,
  );
  return svg('polyline', {class: 'line', points: points.join(' ')});
}

function drawFrameTimes(onSelect) {
  const hitches = data.report.hitches;
  const most = Math.max(
    ...data.bins.map(bin => bin.max_ms ?? 0),
    ...hitches.map(hitch => hitch.ms),
  );
  return drawChart(
    'frames',
    140,
    most,
    scales => [
      ...data.bins.flatMap((bin, i) =>
        bin.max_ms === null
          ? []
          : column(
              scales,
              i,
              0,
              bin.max_ms,
              {class: 'shade'},
              `mean ${figure(bin.mean_ms)} ms, longest ${figure(bin.max_ms)} ms`,
            ),
      ),
      curve(scales, bin => bin.mean_ms),
      ...markLines(scales, true),
      ...hitches.flatMap((hitch, i) => {
        const x = scales.x(placeOf(hitch.frame + 0.5));
        const y = scales.y(hitch.ms);
        return [
          svg('circle', {class: 'hitch', cx: x, cy: y, r: 3.5}, svg('title', {}, hitch.text)),
          svg('text', {class: 'hitch', x, y: y - 6, 'text-anchor': 'middle'}, i + 1),
        ];
      }),
    ],
    onSelect,
  );
}

const gpuSeries = [...dearestOps, {key: '', title: 'All else', label: ''}];

function drawGpuTimes(onSelect) {
  const stacks = data.bins.map(bin => {
    const byColour = groupBy(bin.rows.map(toLeaf), leaf => colourOf(opOf(data.rows[leaf.id]).key));
    return gpuSeries.map(
      series =>
        sum(byColour.get(colourOf(series.key)) ?? [], leaf => leaf.gpu ?? 0) / bin.frames / 1e6,
    );
  });
  byId('legend').replaceChildren(
    ...gpuSeries.map(series => swatch(colourOf(series.key), series.label || series.title)),
  );
  const most = Math.max(...stacks.map(stack => sum(stack, ms => ms)));
  return drawChart(
    'gpu',
    170,
    most,
    scales =>
      stacks.flatMap((stack, bin) => {
        let base = 0;
        return stack.flatMap((ms, i) =>
          !ms
            ? []
            : column(
                scales,
                bin,
                base,
                (base += ms),
                {fill: colourOf(gpuSeries[i].key), opacity: data.bins[bin].timed ? 1 : 0.45},
                `${gpuSeries[i].title} ${gpuSeries[i].label} ${figure(ms)} ms`,
              ),
        );
      }),
    onSelect,
  );
}

function drawMemory(onSelect) {
  const mib = bin => bin.memory / 2 ** 20;
  return drawChart(
    'memory-chart',
    120,
    Math.max(...data.bins.map(mib)),
    scales => [curve(scales, mib)],
    onSelect,
  );
}
