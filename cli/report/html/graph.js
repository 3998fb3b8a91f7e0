// How a frame is built: its passes in order, each with a bar for its time. A pass's output runs down
// a lane on the left, and branches off to each pass that reads it.

const laneWidth = 11,
  mostLanes = 24,
  leastShown = 0.01; // of the GPU time, for an effect or a clear

// The latest of that scene.
const thumbnailOf = (scene, step) =>
  data.pass_pictures.findLast(
    it =>
      it.pass === step.pass && it.visit === step.visit && (!scene.range || sceneOf(it.frame) === scene),
  );

const thumbnailCaption = (step, {values}) =>
  `Output of ${step.name}` +
  ({depth: '; depth, stretched to grey', hdr: '; HDR, tone-mapped'}[values] ?? '');

// An effect within a larger one, as a blur within a bloom, keeps the larger one's colour.
function effectColour(graph, index) {
  const at = graph.effects.findIndex(effect => effect.steps.includes(index));
  return at < 0 ? otherColour : palette[at % palette.length];
}

// A lane is free again after the last row that reads it.
function assignLanes(rows) {
  const busyUntil = [];
  const spans = rows.map(row => {
    const readers = rows.filter(other => other.step.inputs.includes(row.index));
    const places = [row, ...readers].map(it => it.place);
    return Object.assign(row, {readers, top: Math.min(...places), bottom: Math.max(...places)});
  });
  for (const row of [...spans].sort((a, b) => a.top - b.top)) {
    const free = busyUntil.findIndex(end => end < row.top || (end === row.top && end === row.place));
    row.lane = Math.min(free < 0 ? busyUntil.length : free, mostLanes - 1);
    busyUntil[row.lane] = row.bottom;
  }
  return busyUntil.length;
}

function drawLanes(rows, rowHeight, most) {
  const width = assignLanes(rows) * laneWidth + 14;
  const x = row => 12 + row.lane * laneWidth,
    y = row => (row.place + 0.5) * rowHeight;
  const edge = (from, to) => {
    const bend = y(to) - (Math.sign(to.place - from.place) * rowHeight) / 2;
    return svg('path', {
      class: `edge from-${from.place} to-${to.place}` + (to.place < from.place ? ' late' : ''),
      style: `stroke: ${from.colour}`,
      d: `M${x(from)},${y(from)}V${bend}Q${x(from)},${y(to)} ${x(to)},${y(to)}`,
    });
  };
  const node = row =>
    svg('circle', {
      cx: x(row),
      cy: y(row),
      r: 3 + 8 * Math.sqrt(row.step.gpu / most),
      style: `fill: ${row.colour}`,
    });
  return svg(
    'svg',
    {width, height: rows.length * rowHeight, 'aria-hidden': true},
    ...rows.flatMap(row => row.readers.filter(to => to !== row).map(to => edge(row, to))),
    ...rows.map(node),
  );
}

function stepItem({step, place, colour, thumbnail}, rows, total, most) {
  const inputs = rows.filter(row => step.inputs.includes(row.index) && row.place !== place);
  const reads = inputs.map(row => (row.place + 1) + (row.place > place ? ' (last frame)' : ''));
  const facts = [
    step.name === step.title ? '' : step.title,
    step.size,
    reads.length ? `reads ${reads.join(', ')}` : '',
    step.writes.length ? `writes ${step.writes.join(', ')}` : '',
  ].filter(Boolean);
  const stress = isOn => () =>
    byId('graph')
      .querySelectorAll(`.from-${place}, .to-${place}`)
      .forEach(edge => edge.classList.toggle('stressed', isOn));
  return html(
    'li',
    {onpointerenter: stress(true), onpointerleave: stress(false)},
    html('span', {class: 'quiet'}, place + 1),
    thumbnail
      ? enlargeable({...thumbnail, caption: thumbnailCaption(step, thumbnail)}, {})
      : html('span'),
    html(
      'div',
      {title: facts.join('; ')},
      linkToSource(sourceOf(step.shader), step.name),
      step.unused ? html('b', {class: 'alarm'}, ' Nothing reads it.') : '',
      html('small', {}, facts.join('; ')),
    ),
    meter({percent: (100 * step.gpu) / most}, colour),
    html('b', {}, duration(step.gpu), html('small', {}, `${((100 * step.gpu) / total).toFixed(1)}%`)),
  );
}

function effectItem(graph, effect, total) {
  const percent = (100 * effect.gpu) / total;
  return html(
    'li',
    {},
    html('span', {}, effect.name, html('small', {}, `${effect.passes} passes that feed only ${effect.join}`)),
    html('b', {}, duration(effect.gpu), html('small', {}, `${percent.toFixed(1)}%`)),
    meter({percent}, effectColour(graph, effect.steps.at(-1))),
  );
}

function drawGraph(scene) {
  const {graph} = scene,
    total = scene.gpu_ms || Infinity;
  const rows = (graph?.steps ?? [])
    .map((step, index) => ({step, index}))
    .filter(({step}) => !step.only_clears || step.gpu >= leastShown * total)
    .map((row, place) => ({
      ...row,
      place,
      colour: effectColour(graph, row.index),
      thumbnail: thumbnailOf(scene, row.step),
    }));
  byId('graph-part').hidden = rows.length < 2;
  if (rows.length < 2) return;
  const most = Math.max(...rows.map(row => row.step.gpu)) || 1;
  const hasThumbnails = rows.some(row => row.thumbnail),
    rowHeight = hasThumbnails ? 42 : 26;
  byId('graph-range').textContent =
    `the passes of ${scene.range ? sceneTitle(scene) : 'the run'} in order; lines lead to those ` +
    'that read each one’s output';
  byId('effects').replaceChildren(
    ...graph.effects
      .filter(effect => effect.gpu >= leastShown * total)
      .map(effect => effectItem(graph, effect, total)),
  );
  byId('graph').className = hasThumbnails ? 'pictured' : '';
  byId('graph').replaceChildren(
    drawLanes(rows, rowHeight, most),
    html('ol', {style: `--row: ${rowHeight}px`}, ...rows.map(row => stepItem(row, rows, total, most))),
  );
}
