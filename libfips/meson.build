# Free of GL and of process-wide state; the fips command is built from these too.
model_sources = files(
    'base/map.c',
    'base/text.c',
    'output/capture_file.c',
    'output/channel.c',
    'profile/catalog.c',
    'profile/estimate.c',
    'profile/histogram.c',
    'profile/lines.c',
    'profile/notes.c',
    'profile/renderers.c',
    'profile/summary.c',
    'profile/table.c',
    'profile/totals.c',
    'profile/vocabulary.c',
    'settings.c',
)
model_includes = include_directories('.')

library_sources = model_sources + files(
    'contexts/call.c',
    'contexts/context.c',
    'contexts/current.c',
    'contexts/driver.c',
    'contexts/lists.c',
    'contexts/registry.c',
    'contexts/share_group.c',
    'contexts/switches.c',
    'counters/draw_counts.c',
    'counters/formats.c',
    'counters/transfers.c',
    'environment.c',
    'frames/backlog.c',
    'frames/boundaries.c',
    'frames/names.c',
    'frames/part.c',
    'frames/recorder.c',
    'loader/bindings.c',
    'loader/lookup.c',
    'loader/symbols.c',
    'output/capture.c',
    'output/launcher.c',
    'output/messages.c',
    'output/sinks.c',
    'process.c',
    'shaders/arb_programs.c',
    'shaders/pipelines.c',
    'shaders/programs.c',
    'shaders/selection.c',
    'timing/collect.c',
    'timing/cost_model.c',
    'timing/pacer.c',
    'timing/program_queries.c',
    'timing/queries.c',
    'timing/timer.c',
)

library_arguments = [
    # Wrappers rely on tail calls for their speed and for the caller's address, in any build type.
    '-O2',
    '-fvisibility=hidden',
    # A preloaded library's thread data is in the static block, where reaching it takes no call.
    '-ftls-model=initial-exec',
    # Makes sqrt an instruction, so that libm is not needed.
    '-fno-math-errno',
    # Callbacks and hooks have fixed signatures.
    '-Wno-unused-parameter',
]
library_link_arguments = ['-Wl,-Bsymbolic', '-Wl,-z,nodelete']
