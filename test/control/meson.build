executable('game', 'game.c', sanitizer_options,
           dependencies: [support['egl-linked'], libs['egl'], libs['opengl']])
