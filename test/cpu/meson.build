# Sampling has to see through optimised code that keeps no frame pointers, whatever the build type.
cpu_sources = files('calls.c', 'functions.c', 'main.c', '../conclusions/stage.c',
                    '../conclusions/surface_pbuffer.c', '../conclusions/truth.c')
cpu_game = {'c_args': game_args, 'cpp_args': game_args, 'override_options': unsanitized,
            'include_directories': ['../conclusions', '../../include'],
            'dependencies': [support['egl-linked'], libs['egl'], libs['gl']]}
if has_cpp
  executable('cpu-game', cpu_sources, 'physics.cpp', kwargs: cpu_game)
endif
executable('without-perf', 'without_perf.c', override_options: unsanitized)
