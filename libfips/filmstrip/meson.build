library_sources += files(
    'direct.c',
    'filmstrip.c',
    'shrinker.c',
    'side.c',
    'side_egl.c',
    'side_glx.c',
    'thumbnail.c',
)
