// The shaders' sources, and the links between them and their rows.

const sourceOf = key => data.shaders.find(shader => shader.key === key);

function reveal(node) {
  node.scrollIntoView({block: 'center'});
  node.focus({preventScroll: true});
}

// Only the children, if the page lacks that source.
function linkToSource(shader, ...children) {
  if (!shader) return html('span', {}, ...children);
  const id = `shader-${shader.key}`;
  const show = () => {
    byId(id).open = true;
    reveal(byId(id).firstChild);
  };
  return link(id, show, ...children);
}

// The selected frames may not draw with it.
function showRowOf(key) {
  const isSelected = linesOf(state.range, 'op').lines.some(line => line.key === key);
  state.by = 'op';
  select(isSelected ? state.range : null);
  reveal(byId('rows').querySelector(`[data-focus="row ${key}"]`) ?? byId('rows'));
}

function listShaders() {
  byId('shaders-part').hidden = !data.shaders.length;
  for (const {key, title, hash, text} of data.shaders)
    byId('shaders').append(
      html(
        'details',
        {id: `shader-${key}`},
        html('summary', {}, ...labelled({title, detail: hash, isShader: true})),
        link('rows', () => showRowOf(key), 'Show its row in the table'),
        html('pre', {tabindex: 0}, text),
      ),
    );
}
