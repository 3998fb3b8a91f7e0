if get_option('command')
    foreach target, replay : {'capture': 'replay', 'oa': 'replay-oa'}
        executable(replay, target + '.c', 'replay.c', dependencies: cli)

        # Only test/fuzz/run makes a build that can link this.
        if '-fsanitize=fuzzer-no-link' in get_option('c_args')
            executable('fuzz-' + target, target + '.c', dependencies: cli,
                       link_args: '-fsanitize=fuzzer')
        endif
    endforeach
endif
