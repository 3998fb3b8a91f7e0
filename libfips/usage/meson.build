model_sources += files(
    'clients.c',
    'fdinfo.c',
    'files.c',
    'nvml.c',
    'sampler.c',
    'sysfs.c',
    'usage.c',
)
library_sources += files('monitor.c')
