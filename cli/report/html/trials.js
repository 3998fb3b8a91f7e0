// Each --try, latest first, with what the two shaders drew.

function trialImage(png, caption) {
  return html(
    'figure',
    {},
    html('div', {class: 'marked'}, html('img', {src: `data:image/png;base64,${png}`, alt: caption})),
    html('figcaption', {}, caption),
  );
}

function differenceCaption(trial) {
  if (trial.differing_pixels) return 'Difference: black is none, white the largest';
  return trial.not_compared.length ? 'The same here, but not all was compared' : 'No difference';
}

function trialCard(trial) {
  const images = data.comparisons.findLast(shown => shown.trial === trial.number);
  const cards = images && [
    trialImage(images.before, 'Before'),
    trialImage(images.after, 'After'),
    trialImage(images.difference, differenceCaption(trial)),
  ];
  return html(
    'div',
    {class: 'trial'},
    html('p', {}, html('b', {}, `Trial ${trial.number}. `), trial.text),
    trial.log ? html('pre', {}, trial.log.trim()) : '',
    cards ? html('div', {class: 'cards'}, ...cards) : '',
  );
}

function listTrials() {
  const trials = data.report.trials ?? [];
  byId('trials-part').hidden = !trials.length;
  byId('trials').append(...trials.map(trialCard).reverse());
}
