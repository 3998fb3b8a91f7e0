cli_sources += files('ctl.c')
