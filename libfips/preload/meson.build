layers += {'preload': files(
    'allocator.c',
    'environment.c',
    'globals.c',
    'process.c',
    'sinks.c',
)}
