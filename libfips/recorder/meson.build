layers += {'recorder': files(
    'account.c',
    'backlog.c',
    'boundaries.c',
    'gaps.c',
    'names.c',
    'part.c',
    'recorder.c',
    'sampler.c',
    'slicer.c',
    'thread_clock.c',
    'thumbnail.c',
    'windows.c',
)}
