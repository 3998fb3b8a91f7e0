executable('sample', 'sample.c', model_sources, include_directories: model_includes,
           dependencies: [dl, threads])
executable('stepper', 'stepper.c', export_dynamic: true, dependencies: fake_clock)
shared_library('nvidia-ml', 'nvml.c', soversion: '1')
