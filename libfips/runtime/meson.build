layers += {'runtime': files(
    'channel.c',
    'messages.c',
    'old_file.c',
    'run_file.c',
    'settings.c',
    'sockets.c',
    'trial_list.c',
    'trial_request.c',
)}
