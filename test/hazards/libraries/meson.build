first_and_second = []
foreach name : ['first', 'second']
  defines = ['-DLIBRARY_NAME="@0@"'.format(name), '-DNAME_AFTER=name_after_' + name]
  first_and_second += shared_library(name, 'named.c', c_args: defines, dependencies: dl,
                                     override_options: unsanitized)
endforeach

shared_library('plugin', 'plugin.c', dependencies: linked, override_options: unsanitized)
early_linked = shared_library('early-linked', 'early.c', dependencies: linked)
early_loaded = shared_library('early-loaded', 'early.c', dependencies: loaded)

keep_unused_libs = '-Wl,--no-as-needed'

# Its link to GL puts its destructor before libEGL's.
late = shared_library('late', 'late.c', dependencies: linked, link_args: keep_unused_libs)

# As in the real ones, references to their own functions must not bind to another interposer's.
own_symbols = '-Wl,-Bsymbolic'
layer = shared_library('layer', 'layer.c', dependencies: linked,
                       link_args: [own_symbols, keep_unused_libs])
foreach name, defines : {'overlay': [], 'overlay-dlsym': ['-DHOOK_DLSYM', '-O2']}
  shared_library(name, 'overlay.c', c_args: defines, dependencies: gl_headers,
                 link_args: own_symbols, override_options: unsanitized)
endforeach
shared_library('lock-spy', 'lock_spy.c', c_args: '-D_GNU_SOURCE', dependencies: dl,
               override_options: unsanitized)
