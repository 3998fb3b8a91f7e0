layers += {'system': files(
    'clients.c',
    'fdinfo.c',
    'files.c',
    'nvml.c',
    'render_threads.c',
    'ring.c',
    'sysfs.c',
    'tasks.c',
    'usage.c',
    'usage_format.c',
    'usage_reader.c',
    'usage_writer.c',
)}
