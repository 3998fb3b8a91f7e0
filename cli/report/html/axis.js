// The axes of the charts over the run. A place runs from 0 to 1, roughly as time does.

const margin = {left: 52, top: 8, bottom: 20};

// Where each bin begins, and the last ends. A bin of one short frame still gets some room.
const edges = (() => {
  const least = sum(data.bins, bin => bin.width) / 720;
  const ends = [0];
  for (const bin of data.bins) ends.push(ends.at(-1) + Math.max(bin.width, least));
  return ends.map(end => end / ends.at(-1));
})();

// Where a frame begins.
function placeOf(frame) {
  const at = binOf(frame);
  const {first, last} = data.bins[at];
  const within = Math.min(Math.max(0, frame - first) / Math.max(1, last + 1 - first), 1);
  return edges[at] + within * (edges[at + 1] - edges[at]);
}

function binAt(place) {
  const after = edges.findIndex(edge => edge > place);
  return after < 0 ? data.bins.length - 1 : Math.max(after - 1, 0);
}

function frameAt(place) {
  const at = binAt(place);
  const {first, last} = data.bins[at];
  const within = (place - edges[at]) / (edges[at + 1] - edges[at]);
  return Math.max(first, Math.min(Math.floor(first + within * (last + 1 - first)), last));
}

function placeUnder(chart, event) {
  const box = chart.getBoundingClientRect();
  return (event.clientX - box.left - margin.left) / (box.width - margin.left);
}

function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value || 1));
  return unit * ([1, 1.2, 1.6, 2, 3, 4, 5, 6, 8].find(step => step * unit >= value) ?? 10);
}

// The top of an axis for a value of each bin: room for every steady scene, but not for outliers.
function usualMost(values, peaks = values) {
  const ranges = steadyScenes.map(scene => scene.range);
  const usual = (ranges.length ? ranges : [{first: 0, last: values.length - 1}]).map(range => {
    const known = values.slice(range.first, range.last + 1).filter(value => value !== null);
    return known.sort((a, b) => a - b)[Math.floor((known.length - 1) * 0.85)] ?? 0;
  });
  const most = Math.max(...peaks.map(value => value ?? 0));
  return Math.min(most, 1.5 * Math.max(...usual) || most);
}

const short = value => `${+value.toPrecision(3)}`;

// Draws the axes and the scenes' bands, and calls `draw` with the scales for the rest. `above` is
// room for more over the plot.
function drawChart(id, {height, most, above = 0, label = short}, draw) {
  const width = byId(id).clientWidth,
    top = roundUp(most),
    ceiling = margin.top + above,
    floor = above + height - margin.bottom;
  const x = place => margin.left + place * (width - margin.left);
  const y = value => floor - Math.min(value / top, 1) * (floor - ceiling);
  const chart = svg('svg', {width, height: above + height, 'aria-hidden': true});
  const across = {y: ceiling, height: floor - ceiling};
  for (const {range} of steadyScenes.filter((_, i) => i % 2))
    chart.append(svg('rect', {class: 'band', ...across, ...extent(x, range)}));
  for (const value of [0, top / 2, top]) {
    chart.append(
      svg('line', {class: 'rule', x1: margin.left, x2: width, y1: y(value), y2: y(value)}),
      svg('text', {x: margin.left - 5, y: y(value) + 4, 'text-anchor': 'end'}, label(value)),
    );
  }
  let free = 0;
  data.bins.forEach((bin, i) => {
    const at = x(edges[i]);
    if (at < free || at > width - 50) return;
    chart.append(
      svg('line', {class: 'rule', x1: at, x2: at, y1: floor, y2: floor + 5}),
      svg('text', {x: at, y: floor + 15}, `${i ? '' : 'frame '}${count(bin.first)}`),
    );
    free = at + 100;
  });
  const band = svg('rect', {class: 'selection', ...across, width: 0});
  chart.append(...draw({x, y, top, width}), band);
  byId(id).replaceChildren(chart);
  makeSelectable(byId(id), range => fill(band, range ? extent(x, range, 3) : {width: 0}, []));
  scrubFilm(byId(id));
}

function extent(x, range, least = 0) {
  const left = x(cutsBins(range) ? placeOf(range.from) : edges[range.first]),
    width = x(cutsBins(range) ? placeOf(range.to + 1) : edges[range.last + 1]) - left;
  return {x: left - Math.max(least - width, 0) / 2, width: Math.max(width, least)};
}
