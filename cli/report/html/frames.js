// The frames of a selection. A range is whole bins, `first` to `last`. Where those list their
// frames, it may also have the numbers `from` and `to`, which leave some out. Frame times and GPU
// totals follow those, but rows are known only by the bin.

const wholeBins = range => range && {first: range.first, last: range.last};
const cutsBins = range => range?.from !== undefined;

function endsOf(range) {
  const bins = binsOf(range);
  return [range?.from ?? bins[0].first, range?.to ?? bins.at(-1).last];
}

function framesTitle(range) {
  const [first, last] = endsOf(range).map(count);
  return first === last ? `frame ${first}` : `frames ${first}–${last}`;
}

function rangeOfFrames(wantedFrom, wantedTo) {
  const range = {first: binOf(wantedFrom), last: binOf(wantedTo)};
  const [start, end] = [data.bins[range.first], data.bins[range.last]];
  const within = (bin, frame) => Math.max(bin.first, Math.min(Math.floor(frame), bin.last));
  const from = start.gpus ? within(start, wantedFrom) : start.first,
    to = end.gpus ? within(end, wantedTo) : end.last;
  return from === start.first && to === end.last ? range : {...range, from, to};
}

// As in the reports, fips's cost is spread evenly. The times are [ms, frames], shortest first.
function framesIn(range) {
  const [from, to] = endsOf(range),
    bins = binsOf(range);
  const cost = sum(bins, bin => bin.cost) / (sum(bins, bin => bin.steady) || 1);
  const isIn = (bin, i) => !bin.gpus || (bin.first + i >= from && bin.first + i <= to);
  const times = bins.flatMap(bin =>
    bin.times.flatMap((ns, i) =>
      ns !== null && isIn(bin, i) ? [[(ns + cost) / 1e6, bin.counts?.[i] ?? 1]] : [],
    ),
  );
  const gpus = bins.flatMap(bin => bin.gpus?.filter((_, i) => isIn(bin, i)) ?? [null]);
  return {
    count: sum(bins, bin => bin.gpus?.filter((_, i) => isIn(bin, i)).length ?? bin.frames),
    times: times.sort((a, b) => a[0] - b[0]),
    gpu:
      cutsBins(range) && !gpus.includes(null)
        ? sum(gpus, ns => ns) / gpus.length / 1e6
        : leavesOf(range, false).total,
  };
}

const rankOf = (times, fraction) => Math.ceil(fraction * sum(times, ([, n]) => n) - 1e-6);

function percentile(times, fraction) {
  let left = rankOf(times, fraction);
  return times.find(([, frames]) => (left -= frames) <= 0)?.[0] ?? null;
}

function meanOfLongest(times, fraction) {
  const wanted = rankOf(times, fraction);
  let left = wanted;
  const taken = ([ms, frames]) => ms * Math.max(Math.min(frames, (left -= frames) + frames), 0);
  return wanted > 0 ? sum([...times].reverse(), taken) / wanted : null;
}

// The command has judged many ranges (verdicts.h). This is the longest within the selection.
function verdictOn(range) {
  const whole = judgedAs(range);
  if (whole) {
    const fps = whole.pacing.target_fps;
    return {text: whole.verdict, deadline: fps ? 1000 / fps : 0, range};
  }
  const {all, ranges} = data.verdicts;
  let best = {first: 0, last: -1};
  for (let at = 0; at < ranges.length; at += 3) {
    const [first, last, index] = ranges.slice(at, at + 3);
    if (first >= range.first && last <= range.last && last - first > best.last - best.first)
      best = {first, last, index};
  }
  const [text, deadline] = all[best.index];
  return {text, deadline, range: wholeBins(best)};
}

// The scene that holds all of the range, or else the run.
const sceneAround = range =>
  scenes.find(scene => range?.first >= scene.range.first && range.last <= scene.range.last) ??
  wholeRun;
