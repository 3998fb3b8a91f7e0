layers += {'runtime': files(
    'authorship.c',
    'channel.c',
    'messages.c',
    'old_file.c',
    'run_file.c',
    'settings.c',
    'sockets.c',
    'standard_fds.c',
    'trial_list.c',
    'trial_request.c',
)}
