// The sortable table of rows. Groups are a tree, and are sorted within their parents.

const mostLines = 1000;
const order = {field: 'gpu', descending: true};
const closed = new Set();

function counterColumn({field, name, unit}) {
  const words = name.split(/(?<=_)/).flatMap(word => [word, html('wbr')]);
  const isTime = unit === 'ns';
  return {
    field,
    heading: html('span', {class: 'counter'}, ...words, ' ', html('small', {}, isTime ? '' : unit)),
    format: value => (isTime && value !== null ? duration(value / 1e6) : count(value)),
    class: 'counter',
  };
}

// The page's lines name their times without the unit: `gpu` for `gpu_ms`.
function columnsFor(by, hasIntervals) {
  const columns = tables.columns.flatMap(({field, heading, is_count}) => [
    {
      field: field.replace(/_ms$/, ''),
      heading: capital(heading),
      format: (value, line) =>
        (field === 'gpu_ms' && line.isEstimated ? '~' : '') + (is_count ? count : figure)(value),
    },
    ...(field === 'gpu_ms' && trees.has(by)
      ? [{field: 'self_gpu', heading: 'Self ms', format: figure}]
      : []),
    ...(field === 'percent' && hasIntervals
      ? [
          {
            field: 'high',
            heading: '95% interval',
            format: (_, line) => intervalOf(line),
            class: 'quiet',
          },
        ]
      : []),
  ]);
  return [...columns, ...counterColumns.map(counterColumn)];
}

function compareLines(a, b) {
  const left = a[order.field] ?? null,
    right = b[order.field] ?? null;
  // What was not measured is neither least nor most.
  if (left === null || right === null) return (left === null) - (right === null);
  const difference =
    order.field === 'title'
      ? fullName(a).localeCompare(fullName(b), 'en', {numeric: true})
      : left - right;
  return order.descending ? -difference : difference;
}

// Each line after its parent, leaving out what is within a closed one.
function asTree(lines) {
  const children = new Map();
  for (const line of lines) {
    if (!children.has(line.parent || null)) children.set(line.parent || null, []);
    children.get(line.parent || null).push(line);
  }
  const shown = [],
    waiting = (children.get(null) ?? []).map(line => ({...line, depth: 0})).reverse();
  for (let line; (line = waiting.pop());) {
    const inner = children.get(line.key) ?? [];
    shown.push({...line, hasInner: inner.length > 0});
    for (const child of closed.has(line.key) ? [] : [...inner].reverse())
      waiting.push({...child, depth: line.depth + 1});
  }
  return shown;
}

function twist(line, redraw) {
  if (!line.hasInner) return html('span', {class: 'twist'});
  const isOpen = !closed.has(line.key);
  return html(
    'button',
    {
      class: 'twist',
      'aria-expanded': isOpen,
      'aria-label': line.title,
      'data-focus': `twist ${line.key}`,
      onclick: () => {
        closed[isOpen ? 'add' : 'delete'](line.key);
        redraw();
      },
    },
    isOpen ? '▾' : '▸',
  );
}

function nameCell(line, redraw) {
  if (line.depth !== undefined) {
    const style = `padding-left: ${4 + 14 * Math.min(line.depth, 12)}px`;
    return html('td', {style}, twist(line, redraw), ...labelled(line));
  }
  const [name, rest] = labelled(line),
    source = sourceOf(line.shader);
  const shown = source ? fill(linkToSource(source, name), {'data-focus': `row ${line.key}`}, []) : name;
  return html('td', {}, shown, rest, line.objects ? html('div', {class: 'objects'}, line.objects) : '');
}

function drawTable(range, by) {
  const {lines, rest, total, cpu, calls} = linesOf(range, by);
  const redraw = () => keepingFocus(() => drawTable(range, by));
  const sortBy = field => {
    order.descending = order.field === field ? !order.descending : field !== 'title';
    order.field = field;
    redraw();
  };
  const columns = columnsFor(by, lines.some(intervalOf));
  if (order.field !== 'title' && !columns.some(({field}) => field === order.field))
    Object.assign(order, {field: 'gpu', descending: true});
  const direction = order.descending ? 'descending' : 'ascending';
  const headings = [{field: 'title', heading: 'Name'}, ...columns].map(({field, heading}) =>
    html(
      'th',
      {'aria-sort': field === order.field ? direction : 'none'},
      html('button', {'data-focus': `sort ${field}`, onclick: () => sortBy(field)}, heading),
    ),
  );
  const rowOf = line =>
    html(
      'tr',
      {},
      nameCell(line, redraw),
      ...columns.map(column =>
        html('td', {class: column.class ?? ''}, column.format(line[column.field] ?? null, line)),
      ),
      html(
        'td',
        {},
        meter(line, by === 'op' || line === rest ? colourOf(line.key) : 'var(--accent)'),
      ),
    );
  const sums = {gpu: total, percent: total ? 100 : null, cpu, calls};
  const sumCell = ({field, format}) => html('th', {}, field in sums ? format(sums[field], {}) : '');
  lines.sort(compareLines);
  const shown = trees.has(by) ? asTree(lines) : lines;
  const more = `${count(shown.length - mostLines)} more`;
  byId('rows').replaceChildren(
    html('tr', {}, ...headings, html('th')),
    ...shown.slice(0, mostLines).map(rowOf),
    ...(shown.length > mostLines ? [html('tr', {}, html('td', {class: 'quiet'}, more))] : []),
    ...(rest ? [rowOf(rest)] : []),
    html('tfoot', {}, html('tr', {}, html('th', {}, 'Total'), ...columns.map(sumCell), html('th'))),
  );
}
