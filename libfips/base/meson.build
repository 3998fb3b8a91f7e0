layers += {'base': files(
    'heap.c',
    'map.c',
    'statistics.c',
    'text.c',
)}
