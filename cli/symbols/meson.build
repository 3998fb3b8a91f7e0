cli_sources += files('symbols.c')
