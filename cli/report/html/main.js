// What is selected, and what has to be drawn again when that changes.

const state = {range: null, by: draws.size ? 'draw' : 'op', width: 0};

function drawSelection() {
  const {range, by} = state;
  drawSelectionBar(range);
  drawFindings((range && judgedAs(range)) ?? mainScene);
  drawPictures((range && judgedAs(range)) ?? mainScene);
  drawChosen(range);
  markChosenHitch(range);
  markChosenScene(range);
  byId('rows-range').textContent =
    `means per frame; ${framesTitle(range)}` + (!range && scenes.length ? ', all scenes' : '');
  byId('whole-run-note').hidden = !range || !counterColumns.length;
  byId('rows').classList.toggle('of-range', !!range);
  for (const button of byId('keys').children)
    button.setAttribute('aria-pressed', button.value === by);
  drawTable(range, by);
  drawFlame('flame', flameTree(range, trees.has(by), by === 'draw'));
  drawFlame('cpu-flame', cpuFlameTree(range));
  drawCounters(range);
  drawMemory(range);
}

function select(range) {
  state.range = range && range.last - range.first + 1 < data.bins.length ? range : null;
  keepingFocus(drawSelection);
}

// A phone's address bar changes the height as the page scrolls, which is no reason to draw.
function drawCharts() {
  if (state.width === byId('frames').clientWidth) return;
  state.width = byId('frames').clientWidth;
  for (const draw of [drawFrameTimes, drawGpuTimes, drawUsage, drawMemoryChart, drawFilmstrip])
    draw();
  paintBands(state.range);
}

document.documentElement.classList.toggle(
  'dark',
  matchMedia('(prefers-color-scheme: dark)').matches,
);
byId('theme').onclick = () => document.documentElement.classList.toggle('dark');
const rowKeys = Object.keys(data.row_counters.by).filter(by => by !== 'draw' || draws.size);
byId('keys').append(
  ...rowKeys.map(by =>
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
onresize = () => keepingFocus(drawCharts);
byId('cpu-part').hidden = !data.bins.some(bin => bin.samples.length);
drawHeader(data.report);
listHitches();
listScenes();
listMarks();
listTrials();
listObjects();
listShaders();
layOutUsage();
drawSelection();
drawCharts();
