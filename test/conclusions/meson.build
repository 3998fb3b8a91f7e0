conclusions_sources = files('growth.c', 'hitches.c', 'limits.c', 'main.c', 'pacing.c', 'rates.c',
                            'scenes.c', 'shares.c', 'stage.c', 'truth.c', 'waits.c')

executable('conclusions-glx', conclusions_sources, 'surface_x11.c', sanitizer_options,
           dependencies: [support['glx-linked'], libs['gl']])
executable('conclusions-egl', conclusions_sources, 'surface_x11.c', sanitizer_options,
           c_args: '-DWITH_EGL',
           dependencies: [support['egl-linked'], x11_window, libs['egl'], libs['opengl']])
executable('conclusions-pbuffer', conclusions_sources, 'surface_pbuffer.c', sanitizer_options,
           dependencies: [support['egl-linked'], libs['egl'], libs['opengl']])
