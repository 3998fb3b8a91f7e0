// Choosing frames: with the pointer or the keys on any chart, or by their numbers.

const bandPainters = new Map();
const paintBands = range => bandPainters.forEach(paint => paint(range));
const between = (a, b) => ({first: Math.min(a, b), last: Math.max(a, b)});

// The end of the selection that the keys move.
let cursor = 0;

function moveByKey(event) {
  const {range} = state,
    last = data.bins.length - 1;
  const step = {ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10}[event.key];
  const jump = {Home: 0, End: last}[event.key];
  if ((step ?? jump) === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (range && cursor !== range.first) cursor = range.last;
  const anchor = range && (cursor === range.last ? range.first : range.last);
  const moved = range ? cursor + step : step > 0 ? 0 : last;
  cursor = jump ?? Math.max(0, Math.min(moved, last));
  select(between(event.shiftKey && range ? anchor : cursor, cursor), event.currentTarget);
}

// An end that is near a scene's edge moves to it. A click takes one bin.
function draggedRange(chart, ...events) {
  const reach = 12 / (chart.getBoundingClientRect().width - margin.left);
  const [left, right] = events.map(event => placeUnder(chart, event)).sort((a, b) => a - b);
  const snap = (place, end, past) => {
    const distance = bin => Math.abs(edges[bin + past] - place);
    const [nearest] = scenes.map(scene => scene.range[end]).sort((a, b) => distance(a) - distance(b));
    return right - left > 2 * reach && distance(nearest) < reach ? nearest : binAt(place);
  };
  return between(snap(left, 'first', 0), snap(right, 'last', 1));
}

function makeSelectable(holder, paint) {
  const chart = holder.firstChild;
  bandPainters.set(holder.id, paint);
  fill(
    holder,
    {tabindex: 0, role: 'application', 'aria-describedby': 'help', onkeydown: moveByKey},
    [],
  );
  chart.onpointerdown = down => {
    if (down.button || down.target.closest('.hitch, .scene')) return;
    const rangeTo = event => draggedRange(chart, down, event);
    const finish = range => {
      chart.onpointermove = chart.onpointerup = chart.onpointercancel = null;
      select(range, holder);
    };
    chart.setPointerCapture(down.pointerId);
    chart.onpointermove = event => paintBands(rangeTo(event));
    chart.onpointerup = event => finish(rangeTo(event));
    // A finger that turns out to be scrolling.
    chart.onpointercancel = () => finish(state.range);
  };
}

// The options that give `fips report` the same frames. Past the last frame lies the work after it.
function optionsFor(range) {
  const [from, to] = endsOf(range);
  const isOpen = to === data.bins.at(-1).last && !data.has_end;
  return `--start ${from}` + (isOpen ? '' : ` --end ${to + 1}`);
}

function drawSelectionBar(range) {
  [byId('from').value, byId('to').value] = endsOf(range);
  byId('range').textContent =
    `${range ? optionsFor(range) : 'all'}: ${plural(framesIn(range).count, 'frame')}` +
    (cutsBins(range) ? '' : `, ${count(sum(binsOf(range), bin => bin.timed))} timed`);
  if (!range && document.activeElement === byId('reset')) byId('from').focus();
  byId('reset').hidden = !range;
  byId('selection').classList.toggle('active', !!range);
  paintBands(range);
}

// The address holds the selection, so that it survives a reload and can be passed on.
function writeAddress({range, by}) {
  history.replaceState(null, '', `#frames=${range ? endsOf(range).join('-') : 'all'}&by=${by}`);
}

function readAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const [, from, to] = wanted.get('frames')?.match(/^(\d+)-(\d+)$/) ?? [];
  const range = wanted.get('frames') === 'all' ? null : mainScene.range;
  return {by: wanted.get('by'), range: +from <= +to ? rangeOfFrames(+from, +to) : range};
}

for (const id of ['from', 'to']) {
  const choose = frame => {
    const [from, to] = endsOf(state.range);
    const ends = id === 'from' ? [frame, Math.max(frame, to)] : [Math.min(frame, from), frame];
    select(rangeOfFrames(...ends));
  };
  byId(id).onchange = () => (byId(id).value ? choose(+byId(id).value) : select(state.range));
  byId(id).onkeydown = event => {
    const step = {ArrowDown: -1, ArrowUp: 1}[event.key];
    if (!step) return;
    event.preventDefault();
    // A step passes over a bin that does not list its frames, and over a pause.
    const frame = +byId(id).value,
      at = binOf(frame),
      bin = data.bins[at];
    const isWithin = bin.gpus && frame + step >= bin.first && frame + step <= bin.last;
    choose(isWithin ? frame + step : (data.bins[at + step] ?? bin)[step > 0 ? 'first' : 'last']);
  };
}
byId('selection').onsubmit = event => event.preventDefault();
byId('reset').onclick = () => select(null);
onkeydown = event => {
  if (event.key !== 'Escape') return;
  hidePreview();
  select(null);
};
