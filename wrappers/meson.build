registry = get_option('registry')
if not import('fs').exists(registry / 'gl.xml')
    error('No gl.xml in @0@: install khronos-api, or set -Dregistry=FOLDER'.format(registry))
endif

generator = files('../scripts/generator/generate.py')
generator_arguments = ['--registry', registry, '--specs', meson.project_source_root() / 'specs']
generated = custom_target(
    'wrappers', output: ['gl_api.h', 'wrappers.c', 'lanes.S'],
    command: [python, '-B', generator, generator_arguments, '--output', '@OUTDIR@'],
    depend_files: files('../specs/calls.txt', '../specs/egl.xml', '../specs/newer.xml',
                        '../scripts/generator/emit.py',
                        '../scripts/generator/policy.py', '../scripts/generator/registry.py'))

wrapper_sources = files('dlclose.c', 'dlsym.S', 'regions.c')
