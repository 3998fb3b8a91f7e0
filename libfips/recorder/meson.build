layers += {'recorder': files(
    'backlog.c',
    'cost_model.c',
    'names.c',
    'part.c',
    'recorder.c',
    'sampler.c',
    'thumbnail.c',
)}
