executable('draws', 'draws.c', dependencies: [headless, threads])
executable('diff-workload', 'diff_workload.c', dependencies: headless)

null_driver = shared_library('nullgl', 'null_driver.c', generated[0],
                             include_directories: library_includes,
                             c_args: '-Wno-unused-parameter', link_args: '-Wl,-Bsymbolic')
executable('calls', 'calls.c', generated[0], include_directories: library_includes,
           link_with: null_driver)
