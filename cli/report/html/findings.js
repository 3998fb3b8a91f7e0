// What the page leads with, for the selected frames: the verdict, the findings, the account and
// the most expensive rows.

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
    html('p', {class: 'quiet'}, 'The render thread’s time in a frame:'),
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
  const shown = [...lines.filter(line => line.gpu).slice(0, most), ...(rest?.percent >= 0.5 ? [rest] : [])];
  if (!shown.length) return [html('li', {class: 'quiet'}, 'No GPU time was measured.')];
  return shown.map(line => {
    const share =
      `${line.percent.toFixed(1)}%` + (line.high - line.low >= 0.1 ? ` (${intervalOf(line)})` : '');
    return html(
      'li',
      {},
      linkToSource(sourceOf(line.shader), ...labelled(line)),
      html('b', {}, (line.isEstimated ? '~' : '') + duration(line.gpu), html('small', {}, share)),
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

function drawHeadline(range) {
  const hitch = hitchAt(range),
    scene = judgedAs(range),
    verdict = verdictOn(range);
  const {times, gpu, count: frames} = framesIn(range);
  const mean = meanOfLongest(times, 1),
    rate = ms => figure(ms ? 1000 / ms : null);
  const subject = hitch
    ? `hitch ${hitch.number}: `
    : scene?.range
      ? `${sceneTitle(scene)} of ${scenes.length}: `
      : scene && scenes.length
        ? 'all scenes together: '
        : '';
  const isOne = hitch || frames === 1;
  byId('subject').textContent =
    capital(subject + framesTitle(range)) +
    (isOne || isSameRange(verdict.range, range) ? '' : `, judged by ${framesTitle(verdict.range)}`);
  const usual = sceneAround(range).frame_ms.p50;
  byId('verdict').textContent = hitch
    ? capital(hitch.text)
    : isOne && mean
      ? `${duration(mean)}, where a usual frame takes ${duration(usual)}.`
      : !scene && frames < tables.least_frames
        ? 'Too few frames for a verdict.'
        : verdict.text;
  byId('figures').replaceChildren(
    ...figureList([
      ...(isOne ? [] : [['fps', rate(mean)], ['1% low fps', rate(meanOfLongest(times, 0.01))]]),
      ['frame', duration(hitch?.ms ?? mean)],
      ...(isOne ? [] : [['p99', duration(percentile(times, 0.99))]]),
      ['GPU', duration(gpu)],
    ]),
  );
}

// A command that several findings lead to is given once.
function findingItem(finding, at, all) {
  const {text, question, run_under, hash} = finding;
  const source = data.shaders.find(shader => shader.code === hash);
  const isFirst = all.findIndex(other => other.command === finding.command) === at;
  const advice = [`${question}: ${run_under ? 'run it again under ' : ''}`, command(run_under ?? finding.command)];
  return html(
    'li',
    {},
    `${text} `,
    source ? linkToSource(source, 'Source') : '',
    isFirst ? html('div', {class: 'quiet'}, ...advice) : '',
  );
}

function drawFindings(range) {
  const scene = judgedAs(range),
    hitch = hitchAt(range);
  const items = texts => texts.map(text => html('li', {}, text));
  byId('hang').textContent = data.report.hangs.map(hang => hang.text).join(' ');
  byId('loads').textContent = scene?.loads ?? '';
  byId('trends').replaceChildren(...items(scene ? data.report.trends.map(({text}) => text) : []));
  byId('findings').replaceChildren(...(scene?.findings.map(findingItem) ?? []));
  byId('no-findings').replaceChildren(
    ...(scene
      ? [scene.findings.length ? '' : 'Nothing stands out.']
      : [
          'The page has findings for whole scenes. For these frames: ',
          command(`fips report ${data.capture || 'CAPTURE'} ${optionsFor(range)}`),
        ]),
  );
  const whole = hitch ?? scene;
  byId('account').replaceChildren(
    ...(cutsBins(range) ? [] : accountBar(whole ? accountOf(whole) : accountIn(range))),
  );
  // The page shows intervals, where the text report has a tilde.
  const notes = scene?.notes.split('\n').filter(Boolean) ?? [];
  byId('notes').replaceChildren(...items(notes.map(note => note.replace(/^~/, 'a wide interval'))));
}

function drawTopRows(range) {
  const rows = linesOf(range, 'op'),
    most = 6;
  byId('top-range').textContent =
    `GPU time per frame in ${framesTitle(wholeBins(range))}, with 95% intervals`;
  byId('estimated').textContent = rows.lines.slice(0, most).some(line => line.isEstimated)
    ? '~ marks an estimate from other frames: none of its calls was timed in these.'
    : '';
  byId('top-rows').replaceChildren(...topList(rows, most));
  const [from, to] = endsOf(range);
  byId('nearby').replaceChildren(
    judgedAs(range) ? '' : pictureNear(hitchAt(range)?.frame ?? Math.round((from + to) / 2)),
  );
}
