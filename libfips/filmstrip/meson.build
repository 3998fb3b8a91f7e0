library_sources += files('filmstrip.c')
