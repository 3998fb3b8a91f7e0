// The figures for a range of bins, or for the whole run where the range is null.

const data = JSON.parse(byId('data').textContent);
const tables = JSON.parse(byId('tables').textContent);

const sum = (items, pick) => items.reduce((total, item) => total + pick(item), 0);
const addMeasured = (a, b) => (a === null ? b : a + (b ?? 0));
const binsOf = range => (range ? data.bins.slice(range.first, range.last + 1) : data.bins);
const framesOf = range => (range ? sum(binsOf(range), bin => bin.frames) : data.report.frames);
const toLeaf = ([id, calls, gpu, cpu, timed]) => ({id, calls, gpu, cpu, timed});

// Where a frame begins on the charts' axis, in bins; and the reverse.
function placeOf(frame) {
  const at = data.bins.findIndex(bin => frame < bin.last + 1);
  if (at < 0) return data.bins.length;
  const {first, last} = data.bins[at];
  return at + Math.max(0, frame - first) / Math.max(1, last + 1 - first);
}

function frameAt(place) {
  const at = Math.max(0, Math.min(Math.floor(place), data.bins.length - 1));
  const {first, last} = data.bins[at];
  return Math.floor(first + (place - at) * (last + 1 - first));
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// Calls in bins that had no rate yet are charged at the rate of the others.
function priced(cells, field, calls) {
  const known = cells.filter(cell => cell[field] !== null);
  const knownCalls = sum(known, cell => cell.calls);
  return known.length
    ? sum(known, cell => cell[field]) * (knownCalls ? calls / knownCalls : 1)
    : null;
}

function rowsInRange(bins) {
  return [
    ...groupBy(
      bins.flatMap(bin => bin.rows.map(toLeaf)),
      cell => cell.id,
    ),
  ].map(([id, cells]) => {
    const calls = sum(cells, cell => cell.calls);
    // A rate carried in from before the range is no measurement of it.
    const gpu = cells.some(cell => cell.timed) ? priced(cells, 'gpu', calls) : null;
    return {id, calls, gpu, cpu: priced(cells, 'cpu', calls)};
  });
}

// Sites are seen in timed frames only, so they share their row's totals by weight.
function splitBySite(leaves, bins) {
  const seen = groupBy(
    bins.flatMap(bin => bin.sites.map(toLeaf)),
    site => data.rows[site.id].base,
  );
  return leaves.flatMap(leaf => {
    const sites = seen.get(leaf.id);
    if (!sites) return [leaf];
    const parts = sites.map(site => ({id: site.id}));
    for (const field of ['calls', 'gpu', 'cpu']) {
      const total = sum(sites, site => site[field]) || Infinity;
      sites.forEach((site, i) => {
        parts[i][field] = leaf[field] === null ? null : (leaf[field] * site[field]) / total;
      });
    }
    return parts;
  });
}

function leavesOf(range, bySite) {
  if (!range) return (bySite ? data.whole_sites : data.whole).map(toLeaf);
  const leaves = rowsInRange(binsOf(range));
  return bySite ? splitBySite(leaves, binsOf(range)) : leaves;
}

const opOf = row => ({
  key: `${row.shader} ${row.title}`,
  title: row.title,
  label: row.label,
  shader: row.shader,
});

// The lines that a row counts towards. A group includes the groups inside it.
const groupings = {
  op: row => [opOf(row)],
  group: row =>
    (row.groups.length ? row.groups : ['(no group)']).map((_, depth, names) => {
      const path = names.slice(0, depth + 1);
      return {key: JSON.stringify(path), title: path.join(' › '), label: ''};
    }),
  site: row => [row.site ? {key: `0 ${row.site}`, title: row.site, label: ''} : opOf(row)],
};
for (const [by, field, plural] of tables.plain_keys) {
  const named = new Map(data[plural].map(([id, title, label]) => [id, {title, label}]));
  groupings[by] = row => [{key: row[field], title: '', label: '', ...named.get(row[field])}];
}

const counterColumns = data.row_counters.columns.map((column, i) => ({
  ...column,
  field: `counter${i}`,
}));

// Per-row counters of the whole run, by the keys of `groupings`.
function countersByKey(by) {
  const keyOf = ({id, title, groups}) => {
    if (by === 'group') return groupings.group({groups}).at(-1).key;
    return by === 'op' || by === 'site' ? `${id} ${title}` : id;
  };
  const lines = groupBy(data.row_counters.by[by], keyOf);
  // Groups of one name are one line here, and an average or a ratio cannot be added up.
  const valueOf = (parts, i) =>
    parts.length > 1 && !counterColumns[i].summed
      ? null
      : parts.reduce((total, part) => addMeasured(total, part.values[i]), null);
  return key =>
    Object.fromEntries(counterColumns.map(({field}, i) => [field, valueOf(lines.get(key) ?? [], i)]));
}

// Means per frame, dearest first.
function linesOf(range, by) {
  const leaves = leavesOf(range, by === 'site'),
    frames = framesOf(range),
    lines = new Map();
  const total = sum(leaves, leaf => leaf.gpu ?? 0);
  for (const leaf of leaves) {
    for (const name of groupings[by](data.rows[leaf.id])) {
      const line = lines.get(name.key) ?? {...name, gpu: null, cpu: null, calls: 0};
      for (const field of ['calls', 'gpu', 'cpu'])
        line[field] = addMeasured(line[field], leaf[field]);
      lines.set(name.key, line);
    }
  }
  const ms = ns => (ns === null ? null : ns / frames / 1e6);
  const countersOf = countersByKey(by);
  return [...lines.values()]
    .map(line => ({
      ...line,
      ...countersOf(line.key),
      gpu: ms(line.gpu),
      cpu: ms(line.cpu),
      calls: line.calls / frames,
      percent: line.gpu === null ? null : (100 * line.gpu) / (total || 1),
    }))
    .sort((a, b) => (b.gpu ?? -1) - (a.gpu ?? -1));
}

// The dearest ops keep one colour throughout the page.
const palette = ['#5b82f0', '#f0a03c', '#35b897', '#e66a7d', '#a281e6', '#4db9dd', '#b5bd4c'];
const dearestOps = linesOf(null, 'op')
  .filter(line => line.gpu)
  .slice(0, palette.length);
const otherColour = '#98a1b3';
const colourOf = key => palette[dearestOps.findIndex(line => line.key === key)] ?? otherColour;
