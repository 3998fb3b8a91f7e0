# Free of GL and of process-wide state; the fips command is built from these too.
model_sources = files(
    'base/map.c',
    'base/text.c',
    'output/capture_file.c',
    'output/channel.c',
    'profile/catalog.c',
    'profile/derived.c',
    'profile/details.c',
    'profile/diagnosis.c',
    'profile/estimate.c',
    'profile/histogram.c',
    'profile/leaves.c',
    'profile/line_counters.c',
    'profile/lines.c',
    'profile/notes.c',
    'profile/pace.c',
    'profile/readings.c',
    'profile/renderers.c',
    'profile/summary.c',
    'profile/table.c',
    'profile/totals.c',
    'profile/vocabulary.c',
    'settings.c',
)
model_includes = include_directories('.')

library_sources = files(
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
    'memory/buffers.c',
    'memory/storage.c',
    'memory/targets.c',
    'memory/textures.c',
    'output/capture.c',
    'output/launcher.c',
    'output/messages.c',
    'output/sinks.c',
    'output/writer.c',
    'process.c',
    'scopes/groups.c',
    'scopes/labels.c',
    'scopes/passes.c',
    'scopes/sites.c',
    'shaders/arb_programs.c',
    'shaders/pipelines.c',
    'shaders/programs.c',
    'shaders/selection.c',
    'shaders/sources.c',
    'timing/collect.c',
    'timing/cost_model.c',
    'timing/pacer.c',
    'timing/program_queries.c',
    'timing/queries.c',
    'timing/timeline.c',
    'timing/timer.c',
)

subdir('control')
subdir('filmstrip')
subdir('meters')
subdir('usage')
library_sources += model_sources

library_arguments = [
    # Wrappers rely on tail calls for their speed and for the caller's address, in any build type.
    '-O2',
    '-fvisibility=hidden',
    # A preloaded library's thread data is in the static block, where reaching it takes no call.
    '-ftls-model=initial-exec',
    # Packing two additions into a vector makes the wrappers' fast path longer.
    '-fno-tree-slp-vectorize',
    # Makes sqrt an instruction, so that libm is not needed.
    '-fno-math-errno',
    # Callbacks and hooks have fixed signatures.
    '-Wno-unused-parameter',
]
library_link_arguments = ['-Wl,-Bsymbolic', '-Wl,-z,nodelete']
