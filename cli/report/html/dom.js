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
  if (value > 0 && value < 0.0005) return '<0.001';
  const digits = value >= 100 || value === 0 ? 0 : value >= 10 ? 1 : value >= 0.1 ? 2 : 3;
  return value.toLocaleString('en', {maximumFractionDigits: digits, minimumFractionDigits: digits});
}

const count = value => (Number.isInteger(value) ? value.toLocaleString('en') : figure(value));
const plural = (number, word) => `${count(number)} ${word}${number === 1 ? '' : 's'}`;
const capital = text => text.charAt(0).toUpperCase() + text.slice(1);

function withUnit(value, units, step, format) {
  if (value === null) return '–';
  if (value > 0 && value < 1 && units[0] !== 'ms') return `<1 ${units[0]}`;
  let at = 0;
  for (; value >= step && at < units.length - 1; at++) value /= step;
  return `${format(value)} ${units[at]}`;
}

const duration = (ms, format = figure) =>
  ms && ms < 0.1
    ? withUnit(ms * 1e6, ['ns', 'µs'], 1000, format)
    : withUnit(ms, ['ms', 's'], 1000, format);
const bytes = (value, format = count) => withUnit(value, ['B', 'KiB', 'MiB', 'GiB'], 1024, format);

// Many programs have one number, and many framebuffers too: the hash or the size tells them apart.
const tagOf = line => [line.label, line.detail].filter(Boolean).join(' ');
const fullName = line => `${line.title} ${tagOf(line)}`.trim();

// The name that the author knows comes first.
const labelled = line =>
  line.label
    ? [line.label, html('small', {}, [line.title, line.detail].filter(Boolean).join(' '))]
    : [line.title, html('small', {class: line.isShader ? 'hash' : ''}, line.detail ?? '')];

function meter({percent, low, high}, colour) {
  const bar = html('i', {style: `width: ${percent ?? 0}%; background: ${colour}`});
  const whisker = html('u', {style: `left: ${low}%; width: ${high - low}%`});
  return html('div', {class: 'meter'}, bar, high - low >= 0.1 ? whisker : '');
}

const swatch = (colour, text) =>
  html('span', {}, html('i', {class: 'swatch', style: `background: ${colour}`}), text);

function fillTable(table, headings, rows) {
  table.replaceChildren(
    html('tr', {}, ...headings.map(heading => html('th', {}, heading))),
    ...rows.map(cells => html('tr', {}, ...cells.map(cell => html('td', {}, cell)))),
  );
}

// Gives the focus back to the control with the same `data-focus`, if drawing replaced it.
function keepingFocus(draw) {
  const before = document.activeElement;
  const home = before?.parentElement?.closest('[id]');
  draw();
  if (!before?.dataset.focus || before.isConnected) return;
  const controls = [...document.querySelectorAll('[data-focus]')];
  const heir = controls.find(node => node.dataset.focus === before.dataset.focus);
  (heir ?? controls.find(node => home.contains(node)))?.focus({preventScroll: true});
}

// A link within the page. The address is left alone, since it holds the selection.
const link = (target, act, ...children) =>
  html(
    'a',
    {
      href: `#${target}`,
      onclick: event => {
        event.preventDefault();
        act();
      },
    },
    ...children,
  );

const command = text => html('code', {}, text);
