// The parts of the page that describe the whole run.

const verdicts = {
  gpu: ['Bound by the GPU', 'The GPU is busy for most of each frame.'],
  cpu: ['Bound by the CPU', 'The program, or a frame limiter, sets the pace.'],
  presentation: ['Bound by presentation', 'Frames wait in the swap, probably for vsync.'],
  unknown: ['No clear limit', 'The measurements do not show what bounds the frame rate.'],
};

function drawVerdict(report) {
  const command = report.processes[0].command ?? '';
  document.title = `${command} – fips`;
  byId('command').textContent = command;
  byId('about').textContent =
    `${report.renderer} · ${count(report.timed_frames)} of ` +
    `${count(report.frames)} frames timed (${report.method}) · fips cost ${figure(report.cost_percent)}%`;
  [byId('verdict').textContent, byId('reason').textContent] = verdicts[report.bound];
  const figures = [
    ['fps', report.fps.mean],
    ['1% low fps', report.fps.low_1_percent],
    ['frame ms', report.frame_ms.mean],
    ['p99 ms', report.frame_ms.p99],
    ['GPU ms', report.gpu_ms],
  ];
  byId('figures').append(
    ...figures.map(([name, value]) =>
      html('div', {}, html('dt', {}, name), html('dd', {}, figure(value))),
    ),
  );
  byId('dearest').append(
    ...dearestOps
      .slice(0, 3)
      .map(line =>
        html(
          'li',
          {},
          html('span', {}, ...labelled(line)),
          html('b', {}, `${figure(line.gpu)} ms`, html('small', {}, `${figure(line.percent)}%`)),
          meter(line.percent, colourOf(line.key)),
        ),
      ),
  );
}

function drawOverview(report) {
  drawVerdict(report);
  // The page's table marks no row with the text report's tilde.
  byId('notes').append(
    ...report.notes.map(note => html('li', {}, note.replace(/^~/, 'some GPU time'))),
  );
  byId('hitches').append(
    ...report.hitches.map((hitch, i) =>
      html('li', {}, html('b', {}, i + 1), ...hitchPicture(hitch), hitch.text),
    ),
  );
  listMarks();
  layOutUsage();
  fillTable(
    byId('memory'),
    ['Kind', 'At the end', 'Peak'],
    Object.entries(report.memory)
      .filter(([, bytes]) => bytes.peak)
      .map(([kind, bytes]) => [
        kind.replace('_', ' '),
        figure(bytes.live / 2 ** 20),
        figure(bytes.peak / 2 ** 20),
      ]),
  );
  for (const {id, title, text} of data.shaders)
    byId('shaders').append(
      html('details', {id: `shader-${id}`}, html('summary', {}, title), html('pre', {}, text)),
    );
  if (!data.shaders.length) byId('shaders').append('The capture holds no sources.');
}
