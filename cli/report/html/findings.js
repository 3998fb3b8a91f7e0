// What the page leads with: the limit, the account and the most expensive rows of one scene. And the like
// for the selected frames.

const parts = {
  program: ['program', '#3d8f6b'],
  sleep: ['sleep', '#b9c4d6'],
  driver: ['driver', '#d9a521'],
  gpu_wait: ['waiting for the GPU', '#7457c9'],
  display_wait: ['waiting for the display', '#58b4c9'],
  fips: ['fips', '#6b7280'],
};

const figureList = figures =>
  figures.map(([name, text]) => html('div', {}, html('dt', {}, name), html('dd', {}, text)));

// From the JSON report's form to that of the bins.
const accountOf = ({account}) => account && tables.parts.map(part => account[`${part}_ms`]);

function accountBar(account) {
  if (!account) return [html('p', {class: 'quiet'}, 'Where the frames’ time went: not measured.')];
  const total = sum(account, ms => ms);
  const shown = tables.parts
    .map((part, i) => ({ms: account[i], title: parts[part][0], colour: parts[part][1]}))
    .filter(({ms}) => ms > total / 1000);
  const piece = ({ms, colour}) => html('i', {style: `flex: ${ms / total}; background: ${colour}`});
  return [
    html('div', {class: 'account'}, ...shown.map(piece)),
    html(
      'div',
      {class: 'legend'},
      ...shown.map(({ms, title, colour}) => swatch(colour, `${title} ${duration(ms)}`)),
    ),
  ];
}

const intervalOf = ({low, high}) =>
  low === undefined ? '' : `${low.toFixed(1)}–${high.toFixed(1)}`;

function topList({lines, rest}, most) {
  const shown = [...lines.filter(line => line.gpu).slice(0, most), ...(rest ? [rest] : [])];
  if (!shown.length) return [html('li', {class: 'quiet'}, 'No GPU time was measured.')];
  return shown.map(line => {
    const share = `${line.percent.toFixed(1)}%` + (intervalOf(line) && ` (${intervalOf(line)})`);
    return html(
      'li',
      {},
      html('span', {}, ...labelled(line)),
      html('b', {}, duration(line.gpu), html('small', {}, share)),
      meter(line, colourOf(line.key)),
    );
  });
}

function drawHeader(report) {
  const command = report.processes[0].command ?? '';
  document.title = `${command} – fips`;
  byId('command').textContent = command;
  byId('about').textContent =
    `${report.renderer} · ${count(report.timed_frames)} of ` +
    `${count(report.frames)} frames timed (${report.method}) · fips cost ${figure(report.cost_percent)}%`;
}

function drawFindings(scene) {
  byId('subject').textContent = capital(
    (scene.range ? `${sceneTitle(scene)} of ${scenes.length}: ` : '') + framesTitle(scene.range),
  );
  byId('verdict').textContent = scene.verdict;
  byId('loads').textContent = scene.loads;
  byId('trends').replaceChildren(...data.report.trends.map(({text}) => html('li', {}, text)));
  byId('findings').replaceChildren(
    ...scene.findings.map(({text, question, command}) =>
      html('li', {}, `${text} ${question}: `, html('code', {}, command)),
    ),
  );
  byId('figures').replaceChildren(
    ...figureList([
      ['fps', figure(scene.fps.mean)],
      ['1% low fps', figure(scene.fps.low_1_percent)],
      ['frame', duration(scene.frame_ms.mean)],
      ['p99', duration(scene.frame_ms.p99)],
      ['GPU', duration(scene.gpu_ms)],
    ]),
  );
  byId('account').replaceChildren(...accountBar(accountOf(scene)));
  byId('top-rows').replaceChildren(...topList(linesOf(scene.range, 'op'), 4));
  // The page shows intervals, where the text report has a tilde.
  const notes = scene.notes.split('\n').filter(Boolean);
  byId('notes').replaceChildren(
    ...notes.map(note => html('li', {}, note.replace(/^~/, 'a wide interval'))),
  );
}

function drawChosen(range) {
  byId('chosen').hidden = !range;
  if (!range) return;
  const hitch = hitchAt(range),
    scene = judgedAs(range),
    times = frameTimesOf(range),
    rows = linesOf(range, 'op');
  const title = hitch
    ? `Hitch ${hitch.number}, ${hitch.text}`
    : capital((scene ? `${sceneTitle(scene)}: ` : '') + framesTitle(range));
  const isOneFrame = range.first === range.last && data.bins[range.first].frames === 1;
  const figures = [
    hitch
      ? ['frame', duration(hitch.ms)]
      : [isOneFrame ? 'frame' : 'mean frame', duration(times.mean)],
    [isOneFrame ? 'GPU' : 'GPU per frame', duration(rows.total)],
    ['unattributed', duration(rows.unattributed)],
  ];
  byId('chosen').replaceChildren(
    html(
      'div',
      {},
      html('h2', {}, title),
      html('dl', {class: 'figures'}, ...figureList(figures)),
      ...accountBar(hitch ? accountOf(hitch) : times.account),
    ),
    html(
      'div',
      {},
      html('p', {class: 'quiet'}, `Most expensive in ${framesTitle(range)}`),
      html('ol', {class: 'top-rows'}, ...topList(rows, 3)),
    ),
    pictureNear(hitch?.frame ?? frameAt((edges[range.first] + edges[range.last + 1]) / 2)),
  );
}
