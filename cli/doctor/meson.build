cli_sources += files(
    'doctor.c',
    'findings.c',
    'headless.c',
    'scene.c',
    'subject.c',
)
