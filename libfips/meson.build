# In the order of docs/internals/architecture.md: a layer may include only those before it.
layers = {}
foreach layer : ['base', 'records', 'runtime', 'system', 'recorder', 'analysis', 'sinks',
                 'gl/loader', 'gl/driver', 'gl/state', 'gl/measure', 'gl/intercept', 'preload']
    subdir(layer)
endforeach

library_arguments = [
    # Wrappers rely on tail calls for their speed and for the caller's address, in any build type.
    # Sanitized builds need only the latter, and -O2 would double their compile time.
    get_option('b_sanitize') == 'none' ? '-O2' : '-O1',
    '-foptimize-sibling-calls',
    '-fvisibility=hidden',
    # A preloaded library's thread data is in the static block, where reaching it takes no call.
    '-ftls-model=initial-exec',
    # Packing two additions into a vector makes the wrappers' fast path longer.
    '-fno-tree-slp-vectorize',
    # Makes sqrt an instruction, so that libm is not needed.
    '-fno-math-errno',
    # Callbacks and hooks have fixed signatures.
    '-Wno-unused-parameter',
    # Structures are often given only their first members.
    '-Wno-missing-field-initializers',
]
# Following variables for a debugger is 40% of the time that the generated wrappers take to compile.
wrapper_arguments = library_arguments + cc.get_supported_arguments('-fno-var-tracking')
library_link_arguments = ['-Wl,-Bsymbolic', '-Wl,-z,nodelete']
# libfips allocates from a heap of its own (preload/allocator.c), unless a sanitizer is to watch.
own_heap_arguments = []
foreach function : ['malloc', 'calloc', 'realloc', 'free', 'strdup', 'strndup', 'qsort']
    own_heap_arguments += '-Wl,--wrap=' + function
endforeach
library_includes = [include_directories('.', '../wrappers')]

# Each layer is a static library. libfips is all of them; the command and the tests pick theirs.
layer_libraries = {}
library_sources = []
foreach layer, sources : layers
    knows_gl = layer.startswith('gl/') or layer == 'preload'
    layer_libraries += {layer: static_library(layer.underscorify(), sources,
                                              knows_gl ? generated[0] : [], pic: true,
                                              include_directories: library_includes,
                                              c_args: library_arguments)}
    library_sources += sources
endforeach

gl_free_layers = declare_dependency(
    link_with: [layer_libraries['base'], layer_libraries['records'], layer_libraries['runtime'],
                layer_libraries['system'], layer_libraries['analysis']],
    include_directories: include_directories('.'), dependencies: [dl, threads])
