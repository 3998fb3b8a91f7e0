layers += {'gl/loader': files(
    'bindings.c',
    'dlsym.c',
    'symbols.c',
)}
