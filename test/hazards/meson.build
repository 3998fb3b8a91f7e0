linked = [support['egl-linked'], libs['egl'], libs['opengl']]
loaded = support['egl-loaded']

subdir('libraries')

foreach name : ['contexts', 'counting', 'descriptors', 'egl_teardown', 'errors', 'legacy',
                'many_frames', 'pixels', 'play', 'process', 'programs', 'queries', 'stacks',
                'unreturned']
  executable(name, name + '.c', sanitizer_options, dependencies: linked)
endforeach
foreach name : ['lifetime', 'silent_exit']
  executable(name, name + '.c', sanitizer_options, dependencies: linked, link_with: late)
endforeach
executable('contexts-glx', 'contexts.c', sanitizer_options,
           dependencies: [support['glx-linked'], libs['gl']])
executable('entry_points', 'entry_points.c', sanitizer_options,
           dependencies: [support['glx-linked'], libs['gl']])
executable('lookup', 'lookup.c', sanitizer_options, dependencies: linked,
           link_with: first_and_second, export_dynamic: true)

# AddressSanitizer wraps dlopen, which loses the caller's RUNPATH, and refuses RTLD_DEEPBIND.
executable('plugins', 'plugins.c', dependencies: loaded, build_rpath: '$ORIGIN/libraries',
           export_dynamic: true, override_options: unsanitized)

executable('layered', 'layered.c', sanitizer_options, dependencies: loaded)
executable('play-on-layer', 'play.c', sanitizer_options,
           dependencies: [linked, declare_dependency(link_with: layer)])
executable('play-loaded', 'play.c', sanitizer_options, dependencies: loaded)
executable('play-own-globals', 'play.c', 'own_globals.c', sanitizer_options, dependencies: loaded,
           export_dynamic: true)
foreach name, library : {'early-linked': early_linked, 'early-loaded': early_loaded}
  executable(name, 'early_host.c', sanitizer_options, link_with: library)
endforeach

executable('empty', 'empty.c', override_options: unsanitized)
executable('vulkan', 'vulkan.c', dependencies: dl, override_options: unsanitized)

if host_machine.cpu_family() == 'x86_64'
  executable('old_dlsym', 'old_dlsym.c', sanitizer_options, dependencies: loaded)
endif
if cc.links(files('empty.c'), args: '-static', name: 'static program')
  executable('empty-static', 'empty.c', link_args: '-static', override_options: unsanitized)
endif
if cc.links(files('empty.c'), args: '-fsanitize=address', name: 'AddressSanitizer')
  executable('play-asan', 'play.c', dependencies: linked, c_args: '-fsanitize=address',
             link_args: '-fsanitize=address', override_options: unsanitized)
endif
