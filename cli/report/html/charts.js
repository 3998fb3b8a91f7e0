// The charts of frame time, GPU time and memory.

const middleOf = bin => (edges[bin] + edges[bin + 1]) / 2;
const timeLabel = ms => (ms ? duration(ms, short) : '0');

function column({x, y}, bin, from, to, attributes, title) {
  const range = between(bin, bin),
    box = extent(x, range);
  return svg(
    'rect',
    {
      x: box.x,
      width: box.width > 6 ? box.width - 1 : box.width,
      y: y(to),
      height: y(from) - y(to),
      'shape-rendering': 'crispEdges',
      ...attributes,
    },
    svg('title', {}, `${framesTitle(range)}: ${title}`),
  );
}

function curve({x, y}, values) {
  const points = values.flatMap((value, i) =>
    value === null ? [] : `${x(middleOf(i))},${y(value)}`,
  );
  return svg('polyline', {class: 'line', points: points.join(' ')});
}

// An arrowhead over each value that the axis cuts off, as far as they fit side by side.
function beyondAxis({x, y, top}, values) {
  let free = 0;
  return values.flatMap((ms, bin) => {
    const at = x(middleOf(bin));
    if (!(ms > top) || at < free) return [];
    free = at + 8;
    return svg(
      'path',
      {class: 'beyond', d: `M${at - 4},${y(top)}h8l-4,-6z`},
      svg('title', {}, `${framesTitle(between(bin, bin))}: ${duration(ms)}`),
    );
  });
}

// As in the table, fips's cost is spread evenly, so that an experiment does not look like a hitch.
function evenedFrameTimes() {
  const total = key => data.bins.reduce((sum, bin) => sum + bin[key], 0);
  const costMs = total('cost') / Math.max(total('steady'), 1) / 1e6;
  const each = time => data.bins.map(bin => (bin.steady ? time(bin) + costMs : null));
  return {
    means: each(bin => bin.mean_ms - bin.cost / bin.steady / 1e6),
    longest: each(bin => bin.max_ms),
  };
}

function drawFrameTimes() {
  const {means, longest} = evenedFrameTimes();
  const sceneRoom = scenes.length ? sceneLaneHeight : 0;
  const above = sceneRoom + (hitches.length ? hitchLaneHeight : 0);
  const shade = (scales, ms, i) =>
    column(
      scales,
      i,
      0,
      ms,
      {class: 'shade'},
      `mean ${duration(means[i])}, longest ${duration(ms)}`,
    );
  drawChart(
    'frames',
    {height: 130, most: usualMost(means, longest), above, label: timeLabel},
    scales => [
      ...longest.flatMap((ms, i) => (ms === null ? [] : shade(scales, ms, i))),
      curve(scales, means),
      ...beyondAxis(scales, longest),
      ...markLines(scales, true),
      ...sceneLane(scales),
      ...hitchLane(scales, sceneRoom),
    ],
  );
}

const gpuSeries = [...topOps, {key: '', title: 'All else'}, unattributedLine];

const gpuStacks = data.bins.map((_, bin) => {
  const {leaves, unattributed} = leavesOf(between(bin, bin), false);
  const stack = [...topOps.map(() => 0), 0, unattributed ?? 0];
  for (const {row, gpu} of leaves) {
    const at = topOps.findIndex(line => line.key === row.key);
    stack[at < 0 ? topOps.length : at] += gpu ?? 0;
  }
  return stack;
});

function drawGpuTimes() {
  byId('legend').replaceChildren(
    ...gpuSeries
      .filter((_, i) => gpuStacks.some(stack => stack[i]))
      .map(series => swatch(colourOf(series.key), series.label || fullName(series))),
  );
  const totals = gpuStacks.map(stack => sum(stack, ms => ms));
  drawChart('gpu', {height: 170, most: usualMost(totals), label: timeLabel}, scales => [
    ...gpuStacks.flatMap((stack, bin) => {
      let base = 0;
      return stack.flatMap((ms, i) => {
        const style = `fill: ${colourOf(gpuSeries[i].key)}; opacity: ${data.bins[bin].timed ? 1 : 0.7}`;
        const title = `${fullName(gpuSeries[i])} ${duration(ms)}`;
        return ms ? column(scales, bin, base, (base += ms), {style}, title) : [];
      });
    }),
    ...beyondAxis(scales, totals),
  ]);
}

function drawMemoryChart() {
  if (byId('memory-part').hidden) return;
  const most = Math.max(1, ...data.bins.map(bin => bin.memory));
  const unit = 1024 ** Math.floor(Math.log2(most) / 10);
  const values = data.bins.map(bin => bin.memory / unit);
  const label = value => (value * unit >= 1 ? bytes(value * unit, short) : value ? '' : '0');
  drawChart('memory-chart', {height: 120, most: most / unit, label}, scales => [
    curve(scales, values),
  ]);
}
