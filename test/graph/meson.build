executable('staged', 'staged.c', '../experiments/witness.c', surface_sources, sanitizer_options,
           include_directories: ['../filmstrip', '../experiments'],
           dependencies: [support['egl-linked'], libs['egl'], libs['gl'], libs['x11']])
