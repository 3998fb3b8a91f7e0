// The flame graph: call stacks, or groups where there are none, with ops as the leaves.

const levelHeight = 21,
  leastShare = 0.001;

function flameTree(range, byGroup, byDraw) {
  const root = {name: 'All', path: '', ms: 0, children: new Map()};
  function add(stack, ms, colour) {
    let node = root;
    root.ms += ms;
    for (const name of stack) {
      const path = `${node.path}\n${name}`;
      if (!node.children.has(name))
        node.children.set(name, {name, path, parent: node, ms: 0, children: new Map()});
      node = node.children.get(name);
      node.ms += ms;
    }
    node.colour = colour;
  }
  const {leaves, unattributed} = leavesOf(range, !byGroup);
  const names = new Map();
  for (const {row, gpu} of leaves.filter(leaf => leaf.gpu)) {
    // One shader may have had several numbers.
    const tag = tagOf(opOf(row));
    if (!names.has(row.key)) names.set(row.key, tag ? `${tag} (${row.title})` : row.title);
    const stack = [...row.stack, names.get(row.key)];
    if (byDraw && draws.has(row.draw)) {
      add(stack, 0, colourOf(row.key));
      stack.push(fullName(draws.get(row.draw)));
    }
    add(stack, gpu, colourOf(row.key));
  }
  if (unattributed) add([unattributedLine.title], unattributed, colourOf(unattributedLine.key));
  return root;
}

function drawFlame(focus) {
  const boxes = [];
  let levels = 0;
  function place(node, depth, left, share) {
    levels = Math.max(levels, depth + 1);
    boxes.push(
      html(
        'button',
        {
          style: `left: ${100 * left}%; width: ${100 * share}%; top: ${depth * levelHeight}px;
              background: ${node.colour ?? `hsl(${222 + 4 * (depth % 6)} 62% 84%)`}`,
          title: `${node.name}: ${duration(node.ms)} per frame`,
          tabindex: node === focus ? 0 : -1,
          'data-focus': `flame ${node.path}`,
          onclick: () => keepingFocus(() => drawFlame(node)),
        },
        node.name,
      ),
    );
  }
  function placeTree(node, depth, left) {
    if (node.ms / focus.ms < leastShare) return;
    place(node, depth, left, node.ms / focus.ms);
    for (const child of [...node.children.values()].sort((a, b) => b.ms - a.ms)) {
      placeTree(child, depth + 1, left);
      left += child.ms / focus.ms;
    }
  }
  const ancestors = [];
  for (let node = focus.parent; node; node = node.parent) ancestors.unshift(node);
  ancestors.forEach((node, depth) => place(node, depth, 0, 1));
  if (focus.ms) placeTree(focus, ancestors.length, 0);
  byId('flame').replaceChildren(
    ...(focus.ms ? boxes : ['No GPU time was measured in these frames.']),
  );
  byId('flame').style.height = `${Math.max(levels, 1) * levelHeight}px`;
}

// The graph is one stop for Tab, since it may have thousands of boxes.
byId('flame').onkeydown = event => {
  const step = {ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1}[event.key];
  if (!step) return;
  const boxes = [...byId('flame').children];
  const at = boxes.indexOf(event.target);
  const rise = /Up|Down/.test(event.key) ? step * levelHeight : 0;
  const ahead = step > 0 ? boxes.slice(at + 1) : boxes.slice(0, at).reverse();
  ahead.find(box => box.offsetTop === event.target.offsetTop + rise)?.focus();
  event.preventDefault();
};
