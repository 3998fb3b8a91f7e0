cli_sources += files('code.c', 'events.c', 'profile.c', 'sampler.c', 'spaces.c', 'unwind.c')
