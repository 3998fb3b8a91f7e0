cli_sources += files(
    'diff.c',
    'drift.c',
    'json.c',
    'judge.c',
    'level.c',
    'match.c',
    'measure.c',
    'samples.c',
    'statistics.c',
    'table.c',
    'wording.c',
)
