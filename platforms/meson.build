# On x86-64, one LD_PRELOAD entry has to suit 64- and 32-bit processes. See link-platforms.
if host_machine.cpu_family() != 'x86_64' or meson.is_cross_build()
    alias_target('platforms', libfips)
    subdir_done()
endif

compiler_32 = []
if not get_option('i386').disabled()
    cross_compiler = find_program('i686-linux-gnu-gcc', required: false)
    if cross_compiler.found()
        compiler_32 = [cross_compiler]
    elif cc.links('#include <errno.h>\nint main(void) { return 0; }', args: '-m32', name: '-m32')
        compiler_32 = cc.cmd_array()
    elif get_option('i386').enabled()
        error('No compiler for i386: install gcc-i686-linux-gnu or gcc-multilib')
    endif
endif

if compiler_32.length() > 0
    # Meson builds for one processor at a time, so this one is a single compiler run.
    library_32 = custom_target(
        'libfips32', output: 'libfips32.so',
        input: [library_sources, wrapper_sources, generated[1], generated[2]],
        command: [compiler_32, get_option('c_args'), get_option('c_link_args'),
                  get_option('debug') ? ['-g'] : [],
                  '-m32', '-shared', '-fPIC', '-msse2', '-mfpmath=sse', '-mstackrealign',
                  '-std=c11', '-Wall', '-Wextra',
                  get_option('werror') ? ['-Werror'] : [], common_arguments, wrapper_arguments,
                  '-I@SOURCE_ROOT@/libfips', '-I@SOURCE_ROOT@/wrappers', '-I@BUILD_ROOT@/wrappers',
                  '@INPUT@', library_link_arguments, own_heap_arguments, '-Wl,-soname,libfips.so',
                  '-Wl,--no-undefined', '-pthread', '-ldl', '-o', '@OUTPUT@'],
        depends: libfips, # which is rebuilt when a header changes
        install: true, install_dir: get_option('libdir') / 'fips-platforms')
else
    # An empty library needs no 32-bit libc, and keeps the loader quiet in 32-bit helpers.
    library_32 = custom_target(
        'empty32', output: 'empty32.so',
        command: [cc.cmd_array(), '-m32', '-shared', '-nostdlib', '-Wl,-z,noexecstack', '-x', 'c',
                  '/dev/null', '-o', '@OUTPUT@'],
        install: true, install_dir: get_option('libdir') / 'fips-platforms')
endif

link_platforms = find_program('link-platforms')
name_32 = import('fs').name(library_32.full_path())
run_command('ln', '-sfn', 'platforms', meson.project_build_root() / 'fips-platforms', check: true)
run_command(link_platforms, name_32, meson.current_build_dir(), check: true)
meson.add_install_script(link_platforms, name_32,
                         get_option('prefix') / get_option('libdir') / 'fips-platforms', 'installed')

alias_target('platforms', library_32)
