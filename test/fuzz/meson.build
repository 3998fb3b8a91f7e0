if get_option('command')
    executable('replay', 'capture.c', 'replay.c', dependencies: cli)

    # Only test/fuzz/run makes a build that can link this.
    if '-fsanitize=fuzzer-no-link' in get_option('c_args')
        executable('fuzz-capture', 'capture.c', dependencies: cli, link_args: '-fsanitize=fuzzer')
    endif
endif
