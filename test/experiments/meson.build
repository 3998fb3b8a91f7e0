foreach name : ['directed', 'marked', 'planted']
  executable(name, name + '.c', 'witness.c', surface_sources, sanitizer_options,
             include_directories: '../filmstrip',
             dependencies: [support['egl-linked'], libs['egl'], libs['gl'], libs['x11']])
endforeach
