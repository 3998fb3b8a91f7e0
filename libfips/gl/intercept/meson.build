layers += {'gl/intercept': files(
    'boundaries.c',
    'call.c',
    'context.c',
    'current.c',
    'lists.c',
    'registry.c',
    'switches.c',
)}
