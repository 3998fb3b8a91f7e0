// What is selected, and what has to be drawn again when that changes.

const state = {range: null, by: 'op', selectionMarkers: []};

function drawCounters(range) {
  fillTable(
    byId('counters'),
    ['Name', 'Per frame', 'Total'],
    Object.keys(data.report.counters)
      .map(name => [name, sum(binsOf(range), bin => bin.counters[name] ?? 0)])
      .filter(([, total]) => total)
      .map(([name, total]) => [name, count(total / framesOf(range)), count(total)]),
  );
}

function drawSelection() {
  const {range, by} = state,
    bins = binsOf(range);
  byId('range').textContent =
    `means per frame; frames ${bins[0].first}–${bins.at(-1).last}, ` +
    `${count(sum(bins, bin => bin.timed))} timed`;
  byId('reset').hidden = !range;
  byId('whole-run-note').hidden = !range || !counterColumns.length;
  byId('rows').classList.toggle('of-range', !!range);
  for (const button of byId('keys').children)
    button.setAttribute('aria-pressed', button.value === by);
  state.selectionMarkers.forEach(show => show(range));
  drawTable(linesOf(range, by));
  drawFlame(flameTree(range, by === 'group'));
  drawCounters(range);
}

function select(range) {
  state.range = range && range.last - range.first + 1 < data.bins.length ? range : null;
  drawSelection();
}

function drawCharts() {
  const charts = [drawFrameTimes, drawGpuTimes, drawUsage, drawMemory];
  state.selectionMarkers = charts.flatMap(draw => draw(select));
  drawFilmstrip();
  drawSelection();
}

document.documentElement.classList.toggle(
  'dark',
  matchMedia('(prefers-color-scheme: dark)').matches,
);
byId('theme').onclick = () => document.documentElement.classList.toggle('dark');
byId('reset').onclick = () => select(null);
byId('keys').append(
  ...Object.keys(data.row_counters.by).map(by =>
    html(
      'button',
      {
        value: by,
        onclick: () => {
          state.by = by;
          drawSelection();
        },
      },
      by,
    ),
  ),
);
onresize = drawCharts;
drawOverview(data.report);
drawSelection();
drawCharts();
