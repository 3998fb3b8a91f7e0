layers += {'records': files(
    'catalog.c',
    'cpu.c',
    'displays.c',
    'experiments.c',
    'frame.c',
    'json.c',
    'objects.c',
    'outputs.c',
    'renderers.c',
    'shaders.c',
    'threads.c',
    'vocabulary.c',
)}
