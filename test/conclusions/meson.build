conclusions_sources = files('hitches.c', 'limits.c', 'main.c', 'rates.c', 'scenes.c', 'shares.c',
                            'stage.c', 'truth.c')

executable('conclusions-glx', conclusions_sources, sanitizer_options,
           dependencies: [support['glx-linked'], libs['gl']])
executable('conclusions-egl', conclusions_sources, sanitizer_options, c_args: '-DWITH_EGL',
           dependencies: [support['egl-linked'], x11_window, libs['egl'], libs['opengl']])
