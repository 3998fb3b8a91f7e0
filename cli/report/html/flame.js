// The flame graph: call stacks, or groups where there are none, with ops as the leaves.

const levelHeight = 21,
  leastShare = 0.001;

function flameTree(range, byGroup) {
  const root = {name: 'All', ms: 0, children: new Map()},
    frames = framesOf(range);
  for (const leaf of leavesOf(range, !byGroup).filter(leaf => leaf.gpu)) {
    const row = data.rows[leaf.id],
      ms = leaf.gpu / frames / 1e6;
    let node = root;
    root.ms += ms;
    for (const name of [...row.stack, row.label ? `${row.label} (${row.title})` : row.title]) {
      if (!node.children.has(name))
        node.children.set(name, {name, parent: node, ms: 0, children: new Map()});
      node = node.children.get(name);
      node.ms += ms;
    }
    node.colour = colourOf(opOf(row).key);
  }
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
          title: `${node.name}: ${figure(node.ms)} ms per frame`,
          onclick: () => drawFlame(node),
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
