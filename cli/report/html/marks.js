// The moments noted with `fips ctl mark`.

const marks = [...data.marks.shown].sort((a, b) => a.frame - b.frame);
const markTitle = mark => `frame ${mark.frame}: ${mark.text}`;

// A line for each across a chart, and with `labelled` as much of its text as there is room for.
function markLines({x, y, top}, labelled) {
  const letterWidth = 6.5;
  return marks.flatMap((mark, i) => {
    const at = x(placeOf(mark.frame));
    const room = x(placeOf(marks[i + 1]?.frame ?? Infinity)) - at - 8;
    const letters = [...mark.text],
      fitting = Math.min(Math.floor(room / letterWidth), 40);
    const label =
      letters.length > fitting ? `${letters.slice(0, fitting - 1).join('')}…` : mark.text;
    const title = () => svg('title', {}, markTitle(mark));
    return [
      svg('line', {class: 'mark', x1: at, x2: at, y1: y(top), y2: y(0)}, title()),
      ...(labelled && fitting > 2
        ? [svg('text', {class: 'mark', x: at + 4, y: y(top) + 11}, label, title())]
        : []),
    ];
  });
}

function listMarks() {
  byId('marks-part').hidden = !marks.length;
  const left = data.marks.count - marks.length;
  byId('marks-count').textContent =
    `Marks (${count(data.marks.count)}` + (left ? `; the first ${marks.length} are shown)` : ')');
  byId('marks').append(...marks.map(mark => html('li', {}, markTitle(mark))));
}
