library_sources += files('control.c')
