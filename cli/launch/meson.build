cli_sources += files(
    'child.c',
    'launch.c',
    'monitor.c',
    'outputs.c',
    'preload.c',
    'session.c',
    'target.c',
)
