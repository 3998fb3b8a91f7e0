layers += {'preload': files(
    'environment.c',
    'process.c',
)}
