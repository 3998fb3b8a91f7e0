executable('objects', 'kinds.c', 'main.c', 'stage.c', 'yard.c', sanitizer_options,
           dependencies: [support['egl-linked'], libs['egl'], libs['gl']])
