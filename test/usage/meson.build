executable('sample', 'sample.c', dependencies: gl_free_layers)
executable('stepper', 'stepper.c', export_dynamic: true, dependencies: fake_clock)
shared_library('nvidia-ml', 'nvml.c', soversion: '1')
