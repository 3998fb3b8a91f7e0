// Scenes: their table, and their names over the chart. Either selects the scene.

const sceneLaneHeight = 20;
const sceneTag = scene =>
  scene.mark ?? (scene.main ? 'main' : scene.kind === 'loading' ? 'loading' : '');
const sceneTitle = scene => `scene ${scene.number}` + (sceneTag(scene) && ` (${sceneTag(scene)})`);

function sceneLane({x}) {
  const letterWidth = 6.5;
  return scenes.map(scene => {
    const box = extent(x, scene.range);
    const names = [sceneTitle(scene), `${scene.number} ${sceneTag(scene)}`, `${scene.number}`];
    const name = names.find(text => text.length * letterWidth + 6 < box.width) ?? '';
    return svg(
      'g',
      {class: `scene ${scene.kind}`, onclick: () => select(scene.range, byId('frames'))},
      svg('rect', {...box, height: sceneLaneHeight - 2, rx: 3}),
      svg('text', {x: box.x + 4, y: 13}, name),
      svg('title', {}, `${sceneTitle(scene)}: ${framesTitle(scene.range)}`),
    );
  });
}

function listScenes() {
  const linkTo = scene =>
    link(
      'timeline',
      () => select(scene.range, byId('scenes')),
      capital(
        scene.kind === 'loading' && !scene.mark ? `scene ${scene.number}` : sceneTitle(scene),
      ),
    );
  byId('scenes-part').hidden = !scenes.length;
  fillTable(
    byId('scenes'),
    ['Scene', 'Frames', 'fps', 'GPU', 'Limit'],
    scenes.map(scene => [
      linkTo(scene),
      count(scene.frames),
      figure(scene.fps.mean),
      duration(scene.gpu_ms),
      scene.kind === 'loading' ? html('span', {class: 'quiet'}, 'loading') : scene.brief.replace('limit: ', ''),
    ]),
  );
}

function markChosenScene(range) {
  const bands = byId('frames').querySelectorAll('.scene');
  scenes.forEach((scene, i) => {
    for (const node of [byId('scenes').rows[i + 1], bands[i]])
      node?.setAttribute('aria-current', isSameRange(scene.range, range));
  });
}
