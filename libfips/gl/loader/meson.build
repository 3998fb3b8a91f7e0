layers += {'gl/loader': files(
    'bindings.c',
    'lookup.c',
    'symbols.c',
)}
