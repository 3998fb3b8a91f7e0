cli_sources += files('client.c', 'ctl.c', 'runs.c')
