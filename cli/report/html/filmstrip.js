// Thumbnails: a strip under the frame times, one for the selection, and one under the pointer.

const film = data.film.shown;
const tileHeight = 64,
  tileGap = 4;

// A nearer picture from another scene would show something else.
function nearestThumbnail(frame) {
  const scene = sceneOf(frame);
  const own = film.filter(thumbnail => sceneOf(thumbnail.frame) === scene);
  return (own.length ? own : film).reduce((a, b) =>
    Math.abs(b.frame - frame) < Math.abs(a.frame - frame) ? b : a,
  );
}

const picture = thumbnail =>
  html('img', {src: `data:image/png;base64,${thumbnail.png}`, alt: thumbnail.caption ?? `frame ${thumbnail.frame}`});

let previewed = null;

function showPreview(thumbnail, left, top) {
  const preview = byId('preview');
  if (previewed !== thumbnail) {
    previewed = thumbnail;
    preview.replaceChildren(picture(thumbnail), thumbnail.caption ?? `frame ${count(thumbnail.frame)}`);
  }
  preview.hidden = false;
  const most = document.documentElement.clientWidth - preview.offsetWidth - 8;
  const fitsBelow = top + 24 + preview.offsetHeight < innerHeight;
  preview.style.left = `${Math.max(0, Math.min(left + 16, most))}px`;
  preview.style.top = `${fitsBelow ? top + 24 : top - 24 - preview.offsetHeight}px`;
}

function hidePreview() {
  byId('preview').hidden = true;
}

// A scroll moves the thumbnail away without any event for the pointer.
addEventListener('scroll', hidePreview, true);

function enlargeable(thumbnail, attributes, ...children) {
  const show = ({currentTarget}) => {
    const box = currentTarget.getBoundingClientRect();
    showPreview(thumbnail, box.left, box.bottom - 16);
  };
  return fill(
    html('figure', {tabindex: 0, ...attributes}, picture(thumbnail), ...children),
    {onpointerenter: show, onfocus: show, onpointerleave: hidePreview, onblur: hidePreview},
    [],
  );
}

// Lets the pointer scrub through the pictures on a chart over the run.
function scrubFilm(chart) {
  if (!film.length) return;
  chart.onpointermove = event => {
    showPreview(nearestThumbnail(frameAt(placeUnder(chart, event))), event.clientX, event.clientY);
  };
  chart.onpointerleave = hidePreview;
}

function pictureNear(frame) {
  if (!film.length) return '';
  const thumbnail = nearestThumbnail(frame);
  const away = Math.abs(thumbnail.frame - frame);
  const caption =
    `frame ${count(thumbnail.frame)}` +
    (away ? `, ${count(away)} ${thumbnail.frame < frame ? 'before' : 'after'}` : '') +
    (sceneOf(thumbnail.frame) === sceneOf(frame) ? '' : ', in another scene');
  return html('figure', {}, picture(thumbnail), html('figcaption', {}, caption));
}

// As many as fit side by side, those of hitches first. A tick joins each to its place on the axis.
function drawFilmstrip() {
  byId('film-part').hidden = !film.length;
  if (!film.length) return;
  byId('film-note').textContent =
    'Point at a chart to see the nearest picture' +
    (film.length < data.film.count
      ? `; the page holds ${count(film.length)} of ${count(data.film.count)}`
      : '');
  const width = byId('film').clientWidth,
    room = width - margin.left;
  const ofHitches = data.report.hitches.map(hitch => nearestThumbnail(hitch.frame));
  const tiles = [];
  for (const thumbnail of [...ofHitches, ...film]) {
    const size = tileHeight * Math.max(0.6, Math.min(thumbnail.width / thumbnail.height, 2.5));
    const x = margin.left + placeOf(thumbnail.frame + 0.5) * room;
    const left = Math.max(0, Math.min(x - size / 2, width - size));
    const isClear = tile =>
      left >= tile.left + tile.size + tileGap || left + size + tileGap <= tile.left;
    if (tiles.every(isClear)) tiles.push({thumbnail, x, left, size});
  }
  byId('film').replaceChildren(
    ...tiles
      .sort((a, b) => a.left - b.left)
      .map(({thumbnail, x, left, size}) =>
        enlargeable(
          thumbnail,
          {
            'data-focus': `film ${thumbnail.frame}`,
            class: ofHitches.includes(thumbnail) ? 'of-hitch' : '',
            style: `left: ${left}px; width: ${size}px; --tick: ${x - left}px`,
          },
          html('figcaption', {}, count(thumbnail.frame)),
        ),
      ),
  );
}
