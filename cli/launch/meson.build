cli_sources += files(
    'child.c',
    'launch.c',
    'options.c',
    'preload.c',
    'session.c',
    'target.c',
)
