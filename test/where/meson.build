# The programs that tests look into get their flags here, whatever the build type.
game_args = ['-O2', '-g', '-fomit-frame-pointer']
has_cpp = add_languages('cpp', required: false, native: false)

stage_library = shared_library(
  'stage', 'stage.c', dependencies: [support['egl-linked'], libs['egl'], libs['gl']],
  override_options: unsanitized)
stage = declare_dependency(link_with: stage_library, include_directories: '.',
                           dependencies: [libs['gl'], dl])

foreach name : ['counters', 'descriptions', 'memory', 'objects', 'scopes', 'shaders', 'statistics']
  executable(name, name + '.c', sanitizer_options,
             dependencies: [stage, support['egl-linked'], libs['egl']])
endforeach

game = {'c_args': game_args, 'dependencies': stage, 'override_options': unsanitized}
game_main = files('sites/main.c')
executable('lines', game_main, 'sites/lines.c', pie: true, kwargs: game)
executable('lines-fixed', game_main, 'sites/lines.c', link_args: '-no-pie', kwargs: game)
executable('odd-file', game_main, 'sites/odd_file.c', kwargs: game)
executable('host', 'sites/host.c', dependencies: [stage, support['egl-loaded']],
           override_options: unsanitized)
shared_module('lines', 'sites/lines.c', kwargs: game)
if has_cpp
  executable('classes', game_main, 'sites/classes.cpp', cpp_args: game_args, kwargs: game)
  shared_module('classes', 'sites/classes.cpp', cpp_args: game_args, kwargs: game)
endif

# Clang's debug information differs from GCC's in what it leaves out.
clang = find_program('clang', required: false)
if clang.found() and not meson.is_cross_build()
  foreach name, source : {'lines': 'sites/lines.c', 'classes': 'sites/classes.cpp'}
    custom_target(name + '-clang', input: [game_main, source, stage_library],
                  output: name + '-clang', build_by_default: true,
                  command: [clang, game_args, '-I', meson.current_source_dir(), '@INPUT@', '-lGL',
                            '-Wl,-rpath,$ORIGIN', '-o', '@OUTPUT@'])
  endforeach
endif

header_users = {'c89': 'regions/plain.c', 'c11': 'regions/plain.c'}
if has_cpp
  scoped = [game_main, 'regions/scoped.cpp']
  header_users += {'c++98': scoped, 'c++17': scoped}
endif
foreach standard, sources : header_users
  language = standard.startswith('c++') ? 'cpp' : 'c'
  foreach suffix, defines : {'': [], '-disabled': ['-DFIPS_DISABLE']}
    flags = ['-pedantic-errors', '-U_GNU_SOURCE', defines]
    executable('regions-' + standard + suffix, sources, dependencies: stage,
               include_directories: '../../include', c_args: flags, cpp_args: defines,
               override_options: unsanitized + [language + '_std=' + standard, 'warning_level=3'])
  endforeach
endforeach
