cli_sources += files(
    'child.c',
    'compress.c',
    'launch.c',
    'monitor.c',
    'nesting.c',
    'outputs.c',
    'preload.c',
    'relay.c',
    'run_folder.c',
    'server.c',
    'session.c',
    'target.c',
)
