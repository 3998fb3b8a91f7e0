# The product needs none of these. Without one, the programs that use it are not built.
libs = {}
foreach name : ['egl', 'gl', 'glesv2', 'glx', 'opengl', 'wayland-client', 'wayland-egl', 'x11']
  libs += {name: dependency(name, required: false, disabler: true)}
endforeach

# For code that a sanitizer cannot live in or would change: dlsym hooks, static programs, and
# the support libraries, which are linked into such code too.
unsanitized = ['b_sanitize=none']

gl_headers = declare_dependency(
  include_directories: '.',
  dependencies: [libs['egl'].partial_dependency(compile_args: true),
                 libs['gl'].partial_dependency(compile_args: true), dl, threads])
sanitizer_options = files('sanitizer.c')

x11_window = declare_dependency(
  dependencies: libs['x11'],
  link_with: static_library('x11-window', 'window_x11.c', dependencies: [gl_headers, libs['x11']]))
wayland = [libs['wayland-client'], libs['wayland-egl']]
wayland_window = declare_dependency(
  dependencies: wayland,
  link_with: static_library('wayland-window', 'window_wayland.c',
                            dependencies: [gl_headers, wayland]))

# support['egl-linked'] calls EGL and GL directly, and its user picks the libraries to link.
# support['egl-loaded'] looks every function up. Likewise for GLX.
support = {}
foreach window_system, needs : {'egl': gl_headers, 'glx': [gl_headers, x11_window]}
  foreach route, defines : {'linked': ['-DLINKED_TO_GL'], 'loaded': []}
    name = window_system + '-' + route
    archive = static_library(
      'support-' + name,
      'cases.c', 'context.c', 'context_' + window_system + '.c', 'loader.c', 'program.c', 'scene.c',
      c_args: defines, dependencies: needs, gnu_symbol_visibility: 'hidden',
      override_options: unsanitized)
    support += {name: declare_dependency(link_with: archive, compile_args: defines,
                                         dependencies: needs)}
  endforeach
endforeach
