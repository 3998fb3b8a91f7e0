// The histogram of the selected frames' times, with the deadline.

function drawHistogram(range) {
  const {times} = framesIn(range),
    frames = sum(times, ([, n]) => n);
  const deadline = verdictOn(range).deadline || verdictOn(sceneAround(range).range).deadline;
  const [p50, p99] = [0.5, 0.99].map(fraction => percentile(times, fraction));
  byId('histogram-note').textContent = frames > 1
    ? `median ${duration(p50)}, p90 ${duration(percentile(times, 0.9))}, p99 ${duration(p99)}, ` +
      `longest ${duration(times.at(-1)[0])}`
    : frames ? '' : 'start-up is left out';
  if (!frames) return byId('histogram').replaceChildren();

  const width = byId('histogram').clientWidth,
    height = 150,
    bars = 60,
    floor = height - margin.bottom,
    ceiling = 20;
  const most = roundUp(Math.max(Math.min(1.1 * times.at(-1)[0], 2 * p99, 8 * p50), 1.3 * deadline));
  // One more bar has all that is longer.
  const counts = new Array(bars + 1).fill(0);
  for (const [ms, n] of times) counts[Math.min(Math.floor((bars * ms) / most), bars)] += n;
  const barWidth = (width - margin.left - 12) / (bars + 1),
    fullest = Math.max(...counts);
  const x = ms => margin.left + (barWidth * bars * ms) / most;
  const bar = (n, i) => {
    // One frame in ten thousand still shows.
    const size = Math.max((n / fullest) * (floor - ceiling), 3);
    const [from, to] = [i, i + 1].map(edge => (edge * most) / bars);
    const span = i < bars ? `${short(from)} to ${timeLabel(to)}` : `over ${timeLabel(most)}`;
    return svg(
      'rect',
      {
        class: i === bars || (deadline && from > 1.03 * deadline) ? 'late' : 'count',
        x: x(from),
        width: Math.max(barWidth - 1, 1),
        y: floor - size,
        height: size,
      },
      svg('title', {}, `${plural(n, 'frame')}: ${span}`),
    );
  };
  const text = (attributes, words) => svg('text', attributes, words);
  const mark = [
    svg('line', {class: 'mark deadline', x1: x(deadline), x2: x(deadline), y1: 12, y2: floor}),
    text(
      {class: 'mark', x: x(deadline), y: 9, 'text-anchor': 'middle'},
      `deadline ${timeLabel(deadline)}`,
    ),
  ];
  byId('histogram').replaceChildren(
    svg(
      'svg',
      {width, height},
      svg('line', {class: 'rule', x1: margin.left, x2: width, y1: floor, y2: floor}),
      text({x: margin.left - 5, y: ceiling + 4, 'text-anchor': 'end'}, count(fullest)),
      text({x: margin.left - 5, y: ceiling + 17, 'text-anchor': 'end'}, fullest > 1 ? 'frames' : ''),
      ...[0, 1, 2, 3, 4].map(i =>
        text(
          {x: x((i * most) / 4), y: floor + 15, 'text-anchor': i < 4 ? 'middle' : 'end'},
          timeLabel((i * most) / 4),
        ),
      ),
      ...counts.flatMap((n, i) => (n ? bar(n, i) : [])),
      ...(deadline ? mark : []),
    ),
  );
}
