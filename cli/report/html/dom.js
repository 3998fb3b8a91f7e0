// Building blocks. Strings from a capture only ever become text nodes.

const byId = id => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

// About three digits; a dash for what was not measured.
function figure(value) {
  if (value === null) return '–';
  const digits = value >= 100 || value === 0 ? 0 : value >= 10 ? 1 : value >= 0.1 ? 2 : 3;
  return value.toLocaleString('en', {maximumFractionDigits: digits, minimumFractionDigits: digits});
}

const count = value => (Number.isInteger(value) ? value.toLocaleString('en') : figure(value));
const labelled = line => [line.title, html('small', {}, line.label)];
const meter = (percent, colour) =>
  html('div', {class: 'meter', style: `width: ${percent ?? 0}%; background: ${colour}`});

const swatch = (colour, text) =>
  html('span', {}, html('i', {class: 'swatch', style: `background: ${colour}`}), text);

function fillTable(table, headings, rows) {
  table.replaceChildren(
    html('tr', {}, ...headings.map(heading => html('th', {}, heading))),
    ...rows.map(cells => html('tr', {}, ...cells.map(cell => html('td', {}, cell)))),
  );
}
