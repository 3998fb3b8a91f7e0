layers += {'sinks': files(
    'capture.c',
    'control/connection.c',
    'control/control.c',
    'control/listener.c',
    'control/requests.c',
    'control/watchers.c',
    'launcher.c',
    'monitor.c',
    'monitor_output.c',
    'tables.c',
    'writer.c',
)}
