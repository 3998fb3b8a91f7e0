layers += {'base': files(
    'map.c',
    'statistics.c',
    'text.c',
)}
