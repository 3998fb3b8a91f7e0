// Hitches: their list, and their numbers over the chart. Either selects the hitch.

const hitchLaneHeight = 30,
  hitchRadius = 8;

// The GPU runs behind, so the work that a frame waited for may be that of one just before it.
function rangeOfHitch(hitch) {
  const last = binOf(hitch.frame);
  let first = last;
  for (let at = last - 1; hitch.cause === 'wait' && at >= Math.max(last - 2, 0); at--)
    if (
      data.bins[at].frames === 1 &&
      data.bins[at].gpu > data.bins[first].gpu + hitch.growth_ms * 5e5
    )
      first = at;
  return {first, last};
}

const hitches = data.report.hitches.map((hitch, i) => ({
  ...hitch,
  number: i + 1,
  range: rangeOfHitch(hitch),
}));

const hitchAt = range => hitches.find(hitch => isSameRange(hitch.range, range));

// Each number stands as near its frame as its neighbours allow, with a line down to it.
function hitchLane({x, y, width}, top) {
  const gap = 2 * hitchRadius + 2;
  const pins = hitches
    .map(hitch => ({hitch, at: x(placeOf(hitch.frame + 0.5))}))
    .sort((a, b) => a.at - b.at);
  pins.forEach((pin, i) => (pin.cx = Math.max(pin.at, i ? pins[i - 1].cx + gap : 0)));
  for (let i = pins.length - 1; i >= 0; i--)
    pins[i].cx = Math.min(pins[i].cx, (pins[i + 1]?.cx ?? width + gap / 2) - gap);
  const cy = top + hitchRadius + 3;
  return pins.flatMap(({hitch, at, cx}) => [
    svg('path', {
      class: 'leader',
      d: `M${cx},${cy + hitchRadius}L${at},${top + hitchLaneHeight}V${y(hitch.ms)}`,
    }),
    svg(
      'g',
      {class: 'hitch', onclick: () => select(hitch.range, byId('frames'))},
      svg('circle', {cx, cy, r: hitchRadius}),
      svg('text', {x: cx, y: cy + 4, 'text-anchor': 'middle'}, hitch.number),
      svg('title', {}, hitch.text),
    ),
  ]);
}

function listHitches() {
  const show = hitch => {
    select(hitch.range);
    scrollTo(0, 0);
  };
  const linkTo = hitch =>
    link('timeline', () => show(hitch), html('b', {}, hitch.number), html('span', {}, hitch.text));
  byId('hitches-part').hidden = !hitches.length;
  byId('hitches').append(...hitches.map(hitch => html('li', {}, linkTo(hitch))));
}

function markChosenHitch(range) {
  byId('hitches')
    .querySelectorAll('a')
    .forEach((node, i) => node.setAttribute('aria-current', hitches[i] === hitchAt(range)));
}
