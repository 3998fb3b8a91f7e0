cli_sources += files('oa.c')
