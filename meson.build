project('fips', 'c', version: '0.1.0', license: 'MIT', meson_version: '>= 0.61',
        default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'])

add_project_arguments('-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64', language: 'c')
cc = meson.get_compiler('c')
dl = cc.find_library('dl')
threads = dependency('threads')

subdir('test')
