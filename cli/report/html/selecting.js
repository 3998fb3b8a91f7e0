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
  select(between(event.shiftKey && range ? anchor : cursor, cursor));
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
    const rangeTo = event => between(...[down, event].map(at => binAt(placeUnder(chart, at))));
    const finish = range => {
      chart.onpointermove = chart.onpointerup = chart.onpointercancel = null;
      select(range);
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
  const bins = binsOf(range);
  const isOpen = range.last === data.bins.length - 1 && !data.has_end;
  return `--start ${bins[0].first}` + (isOpen ? '' : ` --end ${bins.at(-1).last + 1}`);
}

function drawSelectionBar(range) {
  const bins = binsOf(range);
  byId('from').value = bins[0].first;
  byId('to').value = bins.at(-1).last;
  byId('range').textContent =
    `${range ? optionsFor(range) : 'all'}: ${plural(framesOf(range), 'frame')}, ` +
    `${count(sum(bins, bin => bin.timed))} timed`;
  if (!range && document.activeElement === byId('reset')) byId('from').focus();
  byId('reset').hidden = !range;
  byId('selection').classList.toggle('active', !!range);
  paintBands(range);
}

// A number within a bin selects all of it, so the arrow keys go by bins.
for (const id of ['from', 'to']) {
  const choose = bin => {
    const {first, last} = state.range ?? {first: 0, last: data.bins.length - 1};
    select(id === 'from' ? between(bin, Math.max(bin, last)) : between(Math.min(bin, first), bin));
  };
  const typed = () => binOf(Number(byId(id).value));
  byId(id).onchange = () => (byId(id).value ? choose(typed()) : select(state.range));
  byId(id).onkeydown = event => {
    const step = {ArrowDown: -1, ArrowUp: 1}[event.key];
    if (!step) return;
    event.preventDefault();
    choose(Math.max(0, Math.min(typed() + step, data.bins.length - 1)));
  };
}
byId('selection').onsubmit = event => event.preventDefault();
byId('reset').onclick = () => select(null);
onkeydown = event => {
  if (event.key !== 'Escape') return;
  hidePreview();
  select(null);
};
