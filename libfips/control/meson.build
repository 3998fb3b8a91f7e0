library_sources += files('connection.c', 'control.c', 'listener.c', 'requests.c', 'watchers.c')
model_sources += files('sockets.c')
