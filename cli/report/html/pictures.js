// Pictures of what the most expensive rows and objects of a scene draw, and why they are slow.

const mostPictures = 6; // for each key
const stageColours = {vertex: '#4e79d8', fill: '#e39b2d', shading: '#b05cc8', texture: '#2fa381'};

// A ring finds an object that is only a few pixels wide.
function markedImage({png, width, height, box: [left, top, right, bottom], pixels}, name) {
  const isSmall = pixels && (right - left) * (bottom - top) < (width * height) / 50;
  const radius = Math.hypot(right - left, bottom - top) / 2 + width / 50;
  const ring = svg(
    'svg',
    {viewBox: `0 0 ${width} ${height}`},
    svg('circle', {cx: (left + right) / 2, cy: (top + bottom) / 2, r: radius}),
  );
  const image = html('img', {src: `data:image/png;base64,${png}`, alt: `the pixels of ${name}`});
  return html('div', {class: 'marked'}, image, isSmall ? ring : '');
}

function pictureCaption({frame, draws, repeats, reason, ...shown}) {
  if (!shown.png) return `No picture: ${reason || 'fips ran out of memory'}.`;
  const [width, height] = shown.target;
  return (
    `${plural(shown.pixels, 'pixel')}, ${figure((100 * shown.pixels) / (width * height))}% of ` +
    `${shown.pass.toLowerCase()} (${width}×${height}), in frame ${count(frame)}.` +
    (shown.has_other_passes ? ' It draws to other framebuffers too.' : '') +
    (shown.has_background ? '' : ' That one has no colours that can be read.') +
    (repeats < draws ? ` Only ${count(repeats)} of ${plural(draws, 'draw')}: ${reason}.` : '')
  );
}

function stageBar(why) {
  return html(
    'div',
    {class: 'stages'},
    ...Object.entries(stageColours)
      .map(([stage, colour]) => [stage, why[`${stage}_percent`], colour])
      .filter(([, percent]) => percent >= 1)
      .map(([stage, percent, colour]) =>
        html(
          'i',
          {style: `flex: ${percent}; border-color: ${colour}`, title: `${stage} ${percent}%`},
          percent >= 20 ? stage : '',
        ),
      ),
  );
}

// A mark on every pixel would say nothing, and a dispatch marks none. They show their pass's output.
function imageFor(scene, line, shown) {
  const isFullScreen = shown?.png && shown.pixels >= 0.9 * shown.target[0] * shown.target[1];
  if (shown?.png && !isFullScreen) return markedImage(shown, fullName(line));
  const [step] = (scene.graph?.steps ?? [])
    .filter(it => (shown?.png ? it.pass === shown.pass_id : it.shader === line.shader))
    .filter(it => thumbnailOf(scene, it))
    .sort((a, b) => b.gpu - a.gpu);
  if (!step) return '';
  const thumbnail = thumbnailOf(scene, step),
    caption = thumbnailCaption(step, thumbnail);
  return html('div', {class: 'marked', title: caption}, picture({...thumbnail, caption}));
}

function pictureCard(scene, {line, shown, why}) {
  return html(
    'figure',
    {},
    imageFor(scene, line, shown),
    html(
      'figcaption',
      {},
      html('b', {}, `${line.percent.toFixed(1)}% `, linkToSource(sourceOf(line.shader), ...labelled(line))),
      why?.stage ? stageBar(why) : '',
      why?.stage || why?.refusal ? html('p', {}, `${why.text}. ${why.details}`) : '',
      shown && (shown.png || !why) ? html('p', {class: 'quiet'}, pictureCaption(shown)) : '',
    ),
  );
}

function studiesOf(scene, by) {
  const find = (list, line) =>
    list.findLast(
      it => it.by === by && it.key === line.key && (!scene.range || sceneOf(it.frame) === scene),
    );
  return linesOf(scene.range, by)
    .lines.map(line => ({line, shown: find(data.pictures, line), why: find(data.whys, line)}))
    .filter(({line, shown, why}) => line.gpu && (shown || why))
    .slice(0, mostPictures);
}

function drawPictures(scene) {
  const hasResult = ({shown, why}) => shown || why.stage || why.refusal;
  const objects = studiesOf(scene, 'draw');
  // A shader that is nearly all one object would repeat that object's card.
  const isRepeat = shader =>
    objects.some(
      it =>
        it.line.shader === shader.line.key &&
        it.line.gpu > 0.9 * shader.line.gpu &&
        (it.why?.stage || !shader.why?.stage) &&
        (it.shown || !shader.shown),
    );
  const studies = [objects, studiesOf(scene, 'op').filter(it => !isRepeat(it))];
  const rows = studies.map(all => all.filter(hasResult)).filter(cards => cards.length);
  const waiting = studies.flat().filter(it => !hasResult(it));
  byId('pictures-part').hidden = !rows.length;
  byId('unexplained').textContent = waiting.length
    ? `The run ended before ${plural(waiting.length, 'more row')} could be explained.`
    : '';
  byId('pictures').replaceChildren(
    ...rows.map(cards => html('div', {class: 'cards'}, ...cards.map(it => pictureCard(scene, it)))),
  );
}
