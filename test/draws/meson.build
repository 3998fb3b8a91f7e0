executable('objects', 'kinds.c', 'main.c', 'panels.c', 'stage.c', 'yard.c', sanitizer_options,
           dependencies: [support['egl-linked'], libs['egl'], libs['gl']])
