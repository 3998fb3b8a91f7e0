layers += {'gl/intercept': files(
    'audit.c', 'boundaries.c',
    'call.c',
    'context.c',
    'current.c',
    'draws.c',
    'fast_path.c',
    'lists.c',
    'lookup.c',
    'nesting.c',
    'program_queries.c',
    'registry.c',
    'swaps.c',
)}
