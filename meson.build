project('fips', 'c', version: '0.3.0', license: 'MIT', meson_version: '>= 0.61',
        default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'])

common_arguments = ['-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64']
add_project_arguments(common_arguments, language: 'c')
cc = meson.get_compiler('c')
dl = cc.find_library('dl')
threads = dependency('threads')
python = find_program('python3')

subdir('wrappers')
subdir('libfips')

# The two products sit at the top of the build tree, where the command looks for its library.
all_layers = []
foreach layer, library : layer_libraries
    all_layers += library
endforeach
libfips = shared_library('fips', wrapper_sources, generated, link_whole: all_layers,
                         include_directories: library_includes, c_args: wrapper_arguments,
                         link_args: [library_link_arguments,
                                     get_option('b_sanitize') == 'none' ? own_heap_arguments : []],
                         dependencies: [dl, threads], install: true)
subdir('platforms')

install_headers('include/fips.h')
# The header finds libfips with dlsym, so a program links nothing of ours.
import('pkgconfig').generate(name: 'fips', libraries: '-ldl',
                             description: 'Regions and frame ends for the fips GPU profiler')
subdir('bindings')
subdir('man')

if get_option('command')
    subdir('cli')
    fips = executable('fips', 'cli/main.c', dependencies: cli, install: true)
    subdir('completion')
endif

if get_option('tests')
    subdir('test')
    if get_option('command')
        subdir('demo')
        subdir('bench')
        test('all', find_program('pytest-3', 'pytest', required: false, disabler: true),
             args: '-q', workdir: meson.project_source_root() / 'test', timeout: 0,
             env: {'TEST_BUILD_DIR': meson.project_build_root()})
    endif
endif
