// The sortable table of rows.

const mostLines = 1000;
// The page's lines name their times without the unit: `gpu` for `gpu_ms`.
const lineColumns = tables.columns.map(each => ({...each, field: each.field.replace(/_ms$/, '')}));
const columns = {title: 'Name'};
for (const {field, heading} of lineColumns)
  columns[field] = heading[0].toUpperCase() + heading.slice(1);
for (const {field, name, unit} of counterColumns) {
  const words = name.split(/(?<=_)/).flatMap(word => [word, html('wbr')]);
  columns[field] = html('span', {class: 'counter'}, ...words, ' ', html('small', {}, unit));
}
const order = {field: 'gpu', descending: true};

function compareLines(a, b) {
  const left = a[order.field],
    right = b[order.field];
  // What was not measured is neither least nor most.
  if (left === null || right === null) return (left === null) - (right === null);
  const difference =
    order.field === 'title' ? left.localeCompare(right, 'en', {numeric: true}) : left - right;
  return order.descending ? -difference : difference;
}

function nameCell(line) {
  const source = byId(`shader-${line.shader}`);
  if (!source) return html('td', {}, ...labelled(line));
  return html(
    'td',
    {},
    html(
      'a',
      {
        href: `#${source.id}`,
        onclick: () => {
          source.open = true;
        },
      },
      line.title,
    ),
    html('small', {}, line.label),
  );
}

function drawTable(lines) {
  const sortBy = field => {
    order.descending = order.field === field ? !order.descending : field !== 'title';
    order.field = field;
    drawTable(lines);
  };
  const direction = order.descending ? 'descending' : 'ascending';
  const headings = Object.entries(columns).map(([field, heading]) =>
    html(
      'th',
      {'aria-sort': field === order.field ? direction : 'none'},
      html('button', {onclick: () => sortBy(field)}, heading),
    ),
  );
  const rows = [...lines]
    .sort(compareLines)
    .slice(0, mostLines)
    .map(line =>
      html(
        'tr',
        {},
        nameCell(line),
        ...lineColumns.map(({field, is_count}) =>
          html('td', {}, (is_count ? count : figure)(line[field] ?? null)),
        ),
        ...counterColumns.map(({field}) => html('td', {class: 'counter'}, count(line[field]))),
        html(
          'td',
          {},
          meter(line.percent, line.shader === undefined ? 'var(--accent)' : colourOf(line.key)),
        ),
      ),
    );
  if (lines.length > mostLines)
    rows.push(
      html('tr', {}, html('td', {class: 'quiet'}, `${count(lines.length - mostLines)} more`)),
    );
  byId('rows').replaceChildren(html('tr', {}, ...headings, html('th')), ...rows);
}
