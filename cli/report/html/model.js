// The figures for a range of bins, or for the whole run where the range is null. They are sums of
// what the command has estimated (analysis/leaves.h).

const data = JSON.parse(byId('data').textContent);
const tables = JSON.parse(byId('tables').textContent);

const sum = (items, pick) => items.reduce((total, item) => total + pick(item), 0);
const addMeasured = (a, b) => (a === null ? b : a + (b ?? 0));
const binsOf = range => (range ? data.bins.slice(range.first, range.last + 1) : data.bins);
const framesOf = range => sum(binsOf(range), bin => bin.frames);
const isSameRange = (a, b) => ['first', 'last', 'from', 'to'].every(end => a?.[end] === b?.[end]);

function binOf(frame) {
  const at = data.bins.findIndex(bin => frame < bin.last + 1);
  return at < 0 ? data.bins.length - 1 : at;
}

// The command has judged these as wholes: their findings and graphs are no sums.
const wholeRun = {...data.report, ...data.findings[0], range: null};
const scenes = data.findings.slice(1).map((findings, i) => {
  const scene = data.report.scenes[i];
  return {...scene, ...findings, range: {first: binOf(scene.start), last: binOf(scene.end - 1)}};
});
const steadyScenes = scenes.filter(scene => scene.kind === 'steady');
const mainScene = scenes.find(scene => scene.main) ?? wholeRun;
const sceneOf = frame => scenes.find(scene => frame < scene.end);
const judgedAs = range => [wholeRun, ...scenes].find(each => isSameRange(each.range, range));

// Means per frame, in milliseconds; null is unmeasured.
function leavesOf(range, bySite) {
  const frames = framesOf(range),
    bins = binsOf(range);
  const cells = range
    ? bins.flatMap(bin => (bySite && bin.sites.length ? bin.sites : bin.rows))
    : data[bySite ? 'whole_sites' : 'whole'];
  const ms = ns => (ns === null ? null : ns / frames / 1e6);
  const rows = ms(sum(cells, cell => cell[2] ?? 0));
  const isKnown = bins[0].gpu !== null;
  const total = !isKnown ? rows : range ? ms(sum(bins, bin => bin.gpu)) : (wholeRun.gpu_ms ?? 0);
  // Rows are parts of the frames' measured GPU time, and cannot exceed it.
  const fit = rows > total ? total / rows : 1;
  const leaves = cells.map(([id, calls, gpu, cpu, timed, error, unseen]) => ({
    row: data.rows[id],
    calls: calls / frames,
    gpu: gpu === null ? null : ms(gpu) * fit,
    cpu: ms(cpu),
    timed,
    variance: ms(error) ** 2,
    unseen: ms(unseen),
  }));
  return {
    leaves,
    total: isKnown || leaves.some(leaf => leaf.gpu !== null) ? total : null,
    unattributed: isKnown ? (total > rows * (1 + 1e-9) ? total - rows : 0) : null,
  };
}

// Samples settle how the render thread divides between program and driver (analysis/cpu_lines.c).
function followingSamples(account, bins, frames) {
  const parts = ['program', 'driver'].map(part => tables.parts.indexOf(part));
  const sampled = [0, 1].map(side => sum(bins, bin => bin.split[side]) / frames / 1e6);
  const [program, driver] = parts.map((part, side) => account[part] - sampled[side]);
  if (sum(bins, bin => bin.split[2]) >= tables.least_samples && sampled[1] && program * driver < 0) {
    const moved = Math.sign(program) * Math.min(Math.abs(program), Math.abs(driver));
    account[parts[0]] -= moved;
    account[parts[1]] += moved;
  }
  return account;
}

// In the order of `tables.parts`, or null. Frame 0 is start-up, and has no part in it.
function accountIn(range) {
  const bins = binsOf(range).filter(bin => bin.steady);
  const frames = sum(bins, bin => bin.steady);
  if (!frames || !bins.every(bin => bin.account)) return null;
  const mean = (_, part) => sum(bins, bin => bin.account[part]) / frames / 1e6;
  return followingSamples(tables.parts.map(mean), bins, frames);
}

const opOf = ({key, title, label, hash}) => ({
  key,
  title,
  label,
  detail: hash,
  shader: key,
  isShader: true,
});
const unattributedLine = {key: null, title: '(unattributed)'};

const draws = new Map(
  data.draws.map(([key, title, label, objects, shader]) => [
    key,
    {key, title, label, objects, shader},
  ]),
);

// The lines that a row counts towards: its own, then those of the groups around it.
const groupings = {
  op: row => [opOf(row)],
  site: row => [row.site ? {key: row.site, title: row.site} : opOf(row)],
  draw: row => [draws.get(row.draw) ?? opOf(row)],
};
const trees = new Set();
for (const [by, field, plural, nests] of tables.named_keys) {
  const named = new Map();
  for (const [key, title, label, detail, parent] of data[plural])
    named.set(key, nests ? {key, title, detail, parent} : {key, title, label, detail});
  if (nests) trees.add(by);
  groupings[by] = row => {
    const names = [named.get(row[field]) ?? {key: row[field], title: ''}];
    while (names.at(-1).parent && named.has(names.at(-1).parent))
      names.push(named.get(names.at(-1).parent));
    return names;
  };
}

const counterColumns = data.row_counters.columns.map((column, i) => ({
  ...column,
  field: `counter${i}`,
}));

// The 95% interval of a line's share, as find_share in analysis/lines.c has it.
function intervalFor(line, total, allVariance) {
  const share = line.gpu / total,
    others = Math.sqrt(Math.max(allVariance - line.variance, 0));
  const error = (1.96 * ((1 - share) * Math.sqrt(line.variance) + share * others)) / total;
  const unseen = Math.max(...line.unseen.values()) / total;
  return {
    low: 100 * Math.max(share - error, 0),
    high: 100 * Math.max(Math.min(share + 1.5 * error + unseen, 1), share),
  };
}

const emptyLine = () => ({
  gpu: null,
  cpu: null,
  calls: 0,
  self_gpu: 0,
  timed: 0,
  variance: 0,
  unseen: new Map(), // by row
});

// Most expensive first, with `rest` for what is unattributed, or null if that is next to nothing.
function linesOf(range, by) {
  const {leaves, total, unattributed} = leavesOf(range, by === 'site');
  const lines = new Map();
  for (const leaf of leaves) {
    groupings[by](leaf.row).forEach((name, outwards) => {
      const line = lines.get(name.key) ?? {...name, ...emptyLine()};
      line.unseen.set(leaf.row, (line.unseen.get(leaf.row) ?? 0) + leaf.unseen);
      for (const field of ['calls', 'gpu', 'cpu', 'timed', 'variance'])
        line[field] = addMeasured(line[field], leaf[field]);
      line.self_gpu += outwards ? 0 : (leaf.gpu ?? 0);
      lines.set(name.key, line);
    });
  }
  for (const {key, values} of data.row_counters.by[by])
    counterColumns.forEach(({field}, i) => ((lines.get(key) ?? {})[field] = values[i]));
  const share = gpu => (gpu === null ? null : (100 * gpu) / (total || 1));
  const allVariance = sum(leaves, leaf => leaf.variance);
  for (const line of lines.values()) {
    // The error in dividing a row among its sites does not add up over bins.
    if (line.gpu !== null && total && !(range && by === 'site'))
      Object.assign(line, intervalFor(line, total, allVariance));
    line.isEstimated = line.gpu > 0 && !line.timed;
    line.percent = share(line.gpu);
    if (line.gpu === null) line.self_gpu = null;
  }
  const rest = {...unattributedLine, gpu: unattributed, self_gpu: unattributed};
  return {
    lines: [...lines.values()].sort((a, b) => (b.gpu ?? -1) - (a.gpu ?? -1)),
    rest: share(unattributed) >= 0.05 ? {...rest, percent: share(unattributed)} : null,
    total,
    unattributed,
    cpu: sum(leaves, leaf => leaf.cpu ?? 0),
    calls: sum(leaves, leaf => leaf.calls),
  };
}

// Ops keep one colour throughout the page. Each scene's most expensive come first.
const palette = [
  '#5b82f0',
  '#f0a03c',
  '#35b897',
  '#e66a7d',
  '#a281e6',
  '#4db9dd',
  '#b5bd4c',
  '#c58a66',
  '#e08fd0',
];
const otherColour = '#98a1b3';
const gpuLinesOf = range => linesOf(range, 'op').lines.filter(line => line.gpu);
const topOps = [
  ...gpuLinesOf(mainScene.range).slice(0, 3),
  ...steadyScenes.flatMap(scene => gpuLinesOf(scene.range).slice(0, 1)),
  ...gpuLinesOf(null),
]
  .filter((line, at, all) => all.findIndex(other => other.key === line.key) === at)
  .slice(0, palette.length);
const colourOf = key =>
  key === unattributedLine.key
    ? 'var(--rest)'
    : (palette[topOps.findIndex(line => line.key === key)] ?? otherColour);
