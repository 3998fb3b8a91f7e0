executable('units', 'main.c', 'estimate.c', 'heap.c', 'histogram.c', 'map.c', 'recorder.c',
           'sampler.c', 'settings.c', 'text.c',
           link_with: layer_libraries['recorder'],
           dependencies: [gl_free_layers, cc.find_library('m'),
                          dependency('check', required: false, disabler: true)])
