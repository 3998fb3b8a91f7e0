cli_sources += files(
    'bins.c',
    'findings.c',
    'graph.c',
    'html.c',
    'image.c',
    'pictures.c',
    'stacks.c',
    'thumbnails.c',
    'timeline.c',
    'usage.c',
    'verdicts.c',
)

# The scripts run in this order.
cli_sources += custom_target(
    'html_page', output: 'html_page.c',
    input: ['page.html', 'style.css', 'dom.js', 'model.js', 'frames.js', 'axis.js', 'selecting.js',
            'charts.js', 'histogram.js', 'sources.js', 'table.js', 'flame.js', 'filmstrip.js',
            'marks.js', 'usage.js', 'hitches.js', 'scenes.js', 'findings.js', 'graph.js',
            'pictures.js', 'trials.js', 'details.js', 'main.js'],
    command: [python, files('embed.py'), '@OUTPUT@', '@INPUT@'])
