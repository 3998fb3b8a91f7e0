# The rig is written for one release of Mesa. loader/swrast.c checks it again when it runs.
dri = dependency('dri', version: ['>= 22.3', '< 22.4'], required: false, disabler: true)
libdrm = dependency('libdrm', required: false, disabler: true)
gbm = dependency('gbm', required: false, disabler: true)

if dri.found()
  # libEGL and libGLX load it by this name. It is preloaded into programs that have no sanitizer.
  shared_module(
    'swrast_dri',
    'base/handles.c', 'base/ledger.c', 'base/settings.c',
    'kernel/device.c', 'kernel/gpu.c', 'kernel/i915.c', 'kernel/i915_batch.c', 'kernel/memory.c',
    'kernel/syncobj.c',
    'loader/imitations.c', 'loader/swap_chain.c', 'loader/swrast.c', 'loader/window.c',
    name_prefix: '', c_args: '-DDRI_FOLDER="@0@"'.format(dri.get_variable('dridriverdir')),
    dependencies: [dri, libdrm, gl_headers], gnu_symbol_visibility: 'hidden',
    override_options: unsanitized)
endif

executable('rig-game', 'game/frame.c', 'game/main.c', 'game/options.c', 'game/truth.c',
           sanitizer_options,
           dependencies: [support['egl-linked'], x11_window, gbm, libs['egl'], libs['opengl']])
