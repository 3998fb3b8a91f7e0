# GL fixes the signatures, and a driver that draws nothing needs few of the arguments.
fake_args = ['-Wno-unused-parameter']

fake_library = shared_library('fakegl',
  files(
    'driver/amd.c', 'driver/intel.c', 'driver/monitor.c',
    'driver/buffer.c', 'driver/checks.c', 'driver/egl.c', 'driver/fence.c', 'driver/ledger.c',
    'driver/list.c', 'driver/lookup.c', 'driver/names.c', 'driver/noise.c', 'driver/program.c',
    'driver/query.c', 'driver/query_calls.c', 'driver/scopes.c', 'driver/settings.c',
    'driver/spending.c', 'driver/state.c', 'driver/surface.c', 'driver/texture.c',
    'driver/timeline.c', 'driver/work.c',
  ),
  c_args: fake_args,
  gnu_symbol_visibility: 'hidden',
  # eglGetProcAddress must give the driver's own functions, not an interposer's.
  link_args: '-Wl,-Bsymbolic-functions',
  dependencies: threads)

# The driver alone leaves a program on the real clock; fake_clock puts it on the scripted one.
fake_driver = declare_dependency(link_with: fake_library, include_directories: 'driver')
fake_clock = declare_dependency(sources: files('driver/clock.c'), dependencies: fake_driver)

shared_library('fake-libegl', 'driver/as_libegl.c', c_args: fake_args, dependencies: fake_driver)

executable('fake-workload',
  files(
    'workload/bounds.c', 'workload/counters.c', 'workload/frames.c', 'workload/hitches.c',
    'workload/lists.c', 'workload/main.c', 'workload/misuse.c', 'workload/options.c',
    'workload/queries.c', 'workload/random.c', 'workload/scene.c', 'workload/scopes.c',
    'workload/truth.c', 'workload/vendors.c', 'workload/world.c',
    'workload/game.c',
    'workload/heap.c', 'workload/limits.c', 'workload/pitfalls.c', 'workload/probes.c',
    'workload/batches.c', 'workload/objects.c', 'workload/shares.c',
  ),
  c_args: fake_args + ['-DSANITIZED=@0@'.format((get_option('b_sanitize') != 'none').to_int())],
  export_dynamic: true,
  dependencies: [fake_clock, threads])
