cli_sources += files(
    'bins.c',
    'html.c',
    'thumbnails.c',
    'timeline.c',
    'usage.c',
)

# The scripts run in this order.
cli_sources += custom_target(
    'html_page', output: 'html_page.c',
    input: ['page.html', 'style.css', 'dom.js', 'model.js', 'charts.js', 'table.js', 'flame.js',
            'filmstrip.js', 'marks.js', 'usage.js', 'overview.js', 'main.js'],
    command: [python, files('embed.py'), '@OUTPUT@', '@INPUT@'])
