epoxy = dependency('epoxy')
cli_includes = [include_directories('.'), library_includes]
cli_libraries = [epoxy, dependency('jansson', version: '>= 2.13'), dependency('libelf'),
                 dependency('libdw'), cc.find_library('stdc++'), # for its demangler
                 dependency('zlib'), dependency('libzstd', version: '>= 1.4'),
                 dependency('libpng'), dependency('ncursesw'), cc.find_library('m'),
                 gl_free_layers, declare_dependency(link_with: layer_libraries['gl/driver'])]

# Relative, so that an installation can be moved.
libdir_from_bindir = run_command(
    'realpath', '-ms', '--relative-to', get_option('prefix') / get_option('bindir'),
    get_option('prefix') / get_option('libdir'), check: true).stdout().strip()

cli_sources = files('cli.c', 'command.c', 'command_line.c', 'output.c')
foreach folder : ['capture', 'counters', 'ctl', 'diff', 'doctor', 'launch', 'oa', 'report',
                  'report/html', 'sampling', 'symbols', 'top']
    subdir(folder)
endforeach

# Callbacks have fixed signatures.
cli_arguments = ['-Wno-unused-parameter', '-Wno-missing-field-initializers',
                 '-DFIPS_VERSION="@0@"'.format(meson.project_version()),
                 '-DFIPS_LIBDIR_FROM_BINDIR="@0@"'.format(libdir_from_bindir)]
cli = declare_dependency(
    link_with: static_library('cli', cli_sources, include_directories: cli_includes,
                              dependencies: cli_libraries, c_args: cli_arguments),
    include_directories: cli_includes, dependencies: cli_libraries)

headless = declare_dependency(sources: files('doctor/headless.c'), dependencies: epoxy,
                              include_directories: cli_includes)
