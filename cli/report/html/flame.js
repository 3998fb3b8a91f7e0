// The flame graphs. The GPU's has call stacks, or groups where there are none, with ops as the
// leaves. The CPU's has the sampled functions of each thread.

const levelHeight = 21,
  leastShare = 0.001;

const newTree = () => ({name: 'All', path: '', ms: 0, children: new Map()});

// `key` tells apart children of one name.
function childOf(node, name, key = name) {
  if (!node.children.has(key))
    node.children.set(key, {...newTree(), name, path: `${node.path}\n${key}`, parent: node});
  return node.children.get(key);
}

const ownerColours = {
  program: 'hsl(32 85% 78%)',
  runtime: 'hsl(48 55% 80%)',
  driver: 'hsl(222 62% 82%)',
  fips: 'hsl(222 8% 80%)',
};

function cpuFlameTree(range) {
  const root = newTree();
  const {threads, functions, stacks} = data.cpu;
  const frames = sum(binsOf(range), bin => bin.steady);
  function nodeOf(thread, id) {
    if (!id)
      return Object.assign(childOf(root, threads[thread], thread), {colour: 'hsl(150 35% 80%)'});
    const [caller, code, owner] = stacks[id];
    const [name, place] = functions[code];
    const node = childOf(nodeOf(thread, caller), name, code);
    return Object.assign(node, {place: place === name ? '' : place, colour: ownerColours[owner]});
  }
  for (const [thread, id, ns] of binsOf(range).flatMap(bin => bin.samples))
    for (let node = nodeOf(thread, id); node; node = node.parent) node.ms += ns / frames / 1e6;
  return root;
}

function flameTree(range, byGroup, byDraw) {
  const root = newTree();
  function add(stack, ms, colour) {
    let node = root;
    root.ms += ms;
    for (const name of stack) {
      node = childOf(node, name);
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

const emptyFlames = {
  flame: 'No GPU time was measured in these frames.',
  'cpu-flame': 'No sample fell in these frames.',
};

function drawFlame(id, focus) {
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
          title: `${node.name}${node.place ? ` (${node.place})` : ''}: ${duration(node.ms)} per frame`,
          tabindex: node === focus ? 0 : -1,
          'data-focus': `${id} ${node.path}`,
          onclick: () => keepingFocus(() => drawFlame(id, node)),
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
  byId(id).replaceChildren(...(focus.ms ? boxes : [emptyFlames[id]]));
  byId(id).style.height = `${Math.max(levels, 1) * levelHeight}px`;
}

// A graph is one stop for Tab, since it may have thousands of boxes.
byId('flame').onkeydown = byId('cpu-flame').onkeydown = event => {
  const step = {ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1}[event.key];
  if (!step) return;
  const boxes = [...event.currentTarget.children];
  const at = boxes.indexOf(event.target);
  const rise = /Up|Down/.test(event.key) ? step * levelHeight : 0;
  const ahead = step > 0 ? boxes.slice(at + 1) : boxes.slice(0, at).reverse();
  ahead.find(box => box.offsetTop === event.target.offsetTop + rise)?.focus();
  event.preventDefault();
};
