cli_sources += files(
    'capture.c',
    'decoder.c',
    'frame_decode.c',
    'frame_keys.c',
    'frame_scan.c',
    'input.c',
    'lines.c',
    'objects.c',
    'progress.c',
    'records.c',
    'results.c',
    'upgrade.c',
)
