// What is selected, and what has to be drawn again when that changes.

const state = {range: null, by: draws.size ? 'draw' : 'op', scene: null, width: 0};

function drawSelection() {
  const {range, by} = state;
  drawSelectionBar(range);
  drawHeadline(range);
  drawFindings(range);
  drawTopRows(range);
  drawHistogram(range);
  // Passes and pictures belong to a scene.
  const scene = sceneAround(range) === wholeRun ? mainScene : sceneAround(range);
  if (scene !== state.scene) {
    drawGraph(scene);
    drawPictures(scene);
  }
  state.scene = scene;
  markChosenHitch(range);
  markChosenScene(range);
  byId('rows-range').textContent =
    `means per frame; ${framesTitle(wholeBins(range))}` + (!range && scenes.length ? ', all scenes' : '');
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

// `held` stays where it is on the screen, however the cards above it change.
function select(range, held) {
  const isAll = !range || (range.last - range.first + 1 === data.bins.length && !cutsBins(range));
  const top = held?.getBoundingClientRect().top;
  state.range = isAll ? null : range;
  keepingFocus(drawSelection);
  writeAddress(state);
  if (held) scrollBy(0, held.getBoundingClientRect().top - top);
}

function followAddress() {
  const {range, by} = readAddress();
  if (rowKeys.includes(by)) state.by = by;
  select(range);
}

// A phone's address bar changes the height as the page scrolls, which is no reason to draw.
function drawCharts() {
  if (state.width === byId('frames').clientWidth) return;
  state.width = byId('frames').clientWidth;
  for (const draw of [drawFrameTimes, drawGpuTimes, drawUsage, drawMemoryChart, drawFilmstrip])
    draw();
  drawHistogram(state.range);
  paintBands(state.range);
  markChosenScene(state.range);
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
          select(state.range);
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
byId('moments-part').hidden = !hitches.length && !scenes.length && !marks.length;
byId('memory-part').hidden = !data.bins.some(bin => bin.peak.some(Boolean));
onhashchange = followAddress;
followAddress();
drawCharts();
