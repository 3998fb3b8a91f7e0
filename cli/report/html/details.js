// The counters and the memory of the selected frames, and the largest objects.

function drawCounters(range) {
  const formats = {ns: ns => duration(ns / 1e6), bytes};
  fillTable(
    byId('counters'),
    ['Name', 'Per frame', 'Total'],
    Object.keys(data.report.counters)
      .map(name => [name, sum(binsOf(range), bin => bin.counters[name] ?? 0)])
      .filter(([, total]) => total)
      .map(([name, total]) => {
        const format = formats[name.match(/ns$|bytes/)] ?? count;
        return [
          name.replace(/_ns$/, '_time').replaceAll('_', ' '),
          format(total / framesOf(range)),
          format(total),
        ];
      }),
  );
}

function drawMemory(range) {
  const {live, peak, last} = binsOf(range).at(-1);
  fillTable(
    byId('memory'),
    ['Kind', `After frame ${count(last)}`, 'Peak so far'],
    tables.memory.flatMap((kind, i) =>
      peak[i] ? [[kind.replace('_', ' '), bytes(live[i]), bytes(peak[i])]] : [],
    ),
  );
}

function listObjects() {
  const {objects} = data.report;
  if (!objects.length) return;
  byId('objects-part').hidden = false;
  byId('objects-when').textContent = `after frame ${count(objects[0].frame)}, near the peak`;
  fillTable(
    byId('objects'),
    ['Object', 'Each', 'In all', 'Uploaded in every frame'],
    objects.map(it => [
      it.name,
      bytes(it.bytes),
      bytes(it.bytes * it.count),
      it.every_frame ? bytes(it.upload_bytes / it.upload_frames) : '',
    ]),
  );
}
