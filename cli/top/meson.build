cli_sources += files('top.c')
