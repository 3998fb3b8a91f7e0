model_sources += files(
    'clients.c',
    'fdinfo.c',
    'files.c',
    'format.c',
    'nvml.c',
    'sampler.c',
    'scribe.c',
    'sysfs.c',
    'usage.c',
)
library_sources += files('lottery.c', 'monitor.c', 'outlet.c')
