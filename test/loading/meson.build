# Name: the support library, what it is linked to, and the *GetProcAddress that it calls directly.
matrix = {
  'glx-libgl': ['glx-linked', [libs['gl']], ''],
  'glx-libopengl': ['glx-linked', [libs['glx'], libs['opengl']], ''],
  'glx-proc-address': ['glx-loaded', [libs['gl']], 'glXGetProcAddress'],
  'glx-proc-address-arb': ['glx-loaded', [libs['glx']], 'glXGetProcAddressARB'],
  'glx-dlopen': ['glx-loaded', [], ''],
  'egl-libgl': ['egl-linked', [libs['egl'], libs['gl']], ''],
  'egl-libopengl': ['egl-linked', [libs['egl'], libs['opengl']], ''],
  'egl-libgles': ['egl-linked', [libs['egl'], libs['glesv2']], ''],
  'egl-proc-address': ['egl-loaded', [libs['egl']], 'eglGetProcAddress'],
  'egl-dlopen': ['egl-loaded', [], ''],
}
foreach name, route : matrix
  executable(name, 'matrix.c', sanitizer_options,
             c_args: route[2] == '' ? [] : ['-DLINKED_PROC_ADDRESS=' + route[2]],
             dependencies: [support[route[0]], route[1], x11_window, wayland_window])
endforeach

executable('every-op-linked', 'every_op.c', sanitizer_options,
           dependencies: [support['egl-linked'], libs['egl'], libs['gl']])
executable('every-op-loaded', 'every_op.c', sanitizer_options, dependencies: support['egl-loaded'])
