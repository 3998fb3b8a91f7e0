cli_sources += files('csv.c', 'json.c', 'layout.c', 'oa.c', 'recording.c', 'tally.c', 'text.c')
