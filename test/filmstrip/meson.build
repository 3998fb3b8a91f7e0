surface_sources = files('options.c', 'surface.c')
executable('pictures', 'pictures.c', 'state.c', surface_sources, sanitizer_options,
           include_directories: '../../include',
           dependencies: [support['egl-linked'], libs['egl'], libs['gl'], libs['x11']])
shared_library('spy', 'spy.c', dependencies: gl_headers, override_options: unsanitized)
