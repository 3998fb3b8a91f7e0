cli_sources += files('doctor.c', 'findings.c', 'headless.c', 'json.c', 'scene.c', 'subject.c',
                     'text.c')
