executable('units', 'main.c', 'estimate.c', 'histogram.c', 'map.c', 'settings.c', 'text.c',
           model_sources, include_directories: model_includes,
           dependencies: dependency('check', required: false, disabler: true))
