cli_sources += files('doctor.c', 'headless.c', 'scene.c', 'subject.c')
