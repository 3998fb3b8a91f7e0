cli_sources += files(
    'csv.c',
    'experiments.c',
    'folded.c',
    'json.c',
    'moments.c',
    'names.c',
    'replay.c',
    'report.c',
    'scenes.c',
    'shader.c',
    'text.c',
    'trace.c',
)
