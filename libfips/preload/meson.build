layers += {'preload': files(
    'environment.c',
    'globals.c',
    'process.c',
    'sinks.c',
)}
