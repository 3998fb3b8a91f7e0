layers += {'base': files(
    'map.c',
    'text.c',
)}
