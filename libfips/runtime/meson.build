layers += {'runtime': files(
    'channel.c',
    'messages.c',
    'run_file.c',
    'settings.c',
    'sockets.c',
)}
