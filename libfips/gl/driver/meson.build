layers += {'gl/driver': files(
    'driver.c',
    'formats.c',
    'sampler_types.c',
    'hw_counters/amd.c',
    'hw_counters/choice.c',
    'hw_counters/intel.c',
    'hw_counters/list.c',
    'hw_counters/statistics.c',
)}
