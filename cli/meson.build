epoxy = dependency('epoxy')
cli_includes = [include_directories('.'), model_includes]
cli_libraries = [epoxy, dependency('jansson', version: '>= 2.13'), dependency('libelf'),
                 dependency('libdw'), cc.find_library('stdc++'), # for its demangler

                 cc.find_library('m'), threads]

# Relative, so that an installation can be moved.
libdir_from_bindir = run_command(
    'realpath', '-ms', '--relative-to', get_option('prefix') / get_option('bindir'),
    get_option('prefix') / get_option('libdir'), check: true).stdout().strip()

cli_sources = files(
    'capture/capture.c',
    'capture/frame_decode.c',
    'capture/frame_keys.c',
    'capture/frame_scan.c',
    'capture/lines.c',
    'capture/progress.c',
    'capture/records.c',
    'cli.c',
    'diff/diff.c',
    'diff/drift.c',
    'diff/json.c',
    'diff/judge.c',
    'diff/level.c',
    'diff/match.c',
    'diff/measure.c',
    'diff/samples.c',
    'diff/statistics.c',
    'diff/table.c',
    'diff/wording.c',
    'doctor/doctor.c',
    'doctor/findings.c',
    'doctor/headless.c',
    'doctor/scene.c',
    'doctor/subject.c',
    'launch/child.c',
    'launch/launch.c',
    'launch/options.c',
    'launch/preload.c',
    'launch/session.c',
    'launch/target.c',
    'report/csv.c',
    'report/folded.c',
    'report/html/bins.c',
    'report/html/html.c',
    'report/json.c',
    'report/names.c',
    'report/replay.c',
    'report/report.c',
    'report/shader.c',
    'report/text.c',
    'report/trace.c',
    'symbols/symbols.c',
)

# The scripts run in this order.
cli_sources += custom_target(
    'html_page', output: 'html_page.c',
    input: ['report/html/page.html', 'report/html/style.css', 'report/html/dom.js',
            'report/html/model.js', 'report/html/charts.js', 'report/html/table.js',
            'report/html/flame.js', 'report/html/overview.js', 'report/html/main.js'],
    command: [python, files('report/html/embed.py'), '@OUTPUT@', '@INPUT@'])

cli_arguments = ['-DFIPS_VERSION="@0@"'.format(meson.project_version()),
                 '-DFIPS_LIBDIR_FROM_BINDIR="@0@"'.format(libdir_from_bindir)]
cli = declare_dependency(
    link_with: static_library('cli', cli_sources, model_sources, include_directories: cli_includes,
                              dependencies: cli_libraries, c_args: cli_arguments),
    include_directories: cli_includes, dependencies: cli_libraries)

headless = declare_dependency(sources: files('doctor/headless.c'), dependencies: epoxy,
                              include_directories: cli_includes)
